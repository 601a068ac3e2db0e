#include "explain/selection.hpp"

#include <gtest/gtest.h>

namespace nearmiss::explain {
namespace {

std::string text_for(const std::vector<std::string>& words, const std::string& test) {
  const std::vector<Failure> only{{.test = test, .runner = "cargo"}};
  return replace_all(command_for(words, only).text, "'", "");
}

TEST(Selection, CargoGetsTheNamesAfterItsOwnOptions) {
  EXPECT_EQ(text_for({"cargo", "+nightly", "test", "--lib"}, "a::b"),
            "exec env cargo +nightly test --lib --no-fail-fast -- --exact a::b");
  EXPECT_EQ(text_for({"cargo test --no-fail-fast -- --ignored"}, "a::b"),
            "exec env cargo test --no-fail-fast -- --ignored --exact a::b");
}

TEST(Selection, ScriptsAndNamesThatCannotBePassedOnAreLeftAlone) {
  EXPECT_EQ(text_for({"cargo test | tee log"}, "a::b"), "cargo test | tee log");
  for (const char* name : {"src/lib.rs - f (line 3)", "--logfile=x"})
    EXPECT_EQ(text_for({"cargo", "test"}, name), "exec env cargo test --no-fail-fast --");
}

TEST(Selection, GoogleTestIsFilteredOnlyIfAllTheTestsAreItsOwn) {
  std::vector<Failure> only{{.test = "B/B.x/1", .runner = "gtest"},
                            {.test = "A.y", .runner = "gtest"}};
  EXPECT_EQ(command_for({"make"}, only).environment["GTEST_FILTER"], "A.y:B/B.x/1");
  only.push_back({.test = "whole", .runner = "ctest"});
  EXPECT_TRUE(command_for({"make"}, only).environment.empty());
}

}  // namespace
}  // namespace nearmiss::explain
