#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "source/conditions.hpp"
#include "source/expression.hpp"
#include "source/file.hpp"

namespace nearmiss::source {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> trees_of(const std::string& text, Language language) {
  const auto file = read_file("", text, language);
  if (!file) return {file.error().message};
  std::vector<std::string> trees;
  for (const Span& tree : (*file)->all().trees()) {
    if (!tree.text().empty()) trees.emplace_back(tree.text());
  }
  return trees;
}

TEST(Tokens, BracketsInStringsAndCommentsAreText) {
  EXPECT_THAT(trees_of("f(rb'\\')', \"\"\"(\n\"\"\") # (\n", Language::python),
              ElementsAre("f", "(rb'\\')', \"\"\"(\n\"\"\")"));
  EXPECT_THAT(trees_of("R\"x()\")x\" /* ( */ '(' 1'000 // (", Language::cpp),
              ElementsAre("R\"x()\")x\"", "'('", "1'000"));
  EXPECT_THAT(trees_of("r#\"\"(\"# /* /* */ ( */ '}' &'a x", Language::rust),
              ElementsAre("r#\"\"(\"#", "'}'", "&", "'", "a", "x"));
}

TEST(Tokens, ANumberEndsWhereItsLanguageSays) {
  EXPECT_THAT(trees_of("1e-5f-.5", Language::cpp), ElementsAre("1e-5f", "-", ".5"));
  EXPECT_THAT(trees_of("0..1.max 1e-5_f32", Language::rust),
              ElementsAre("0", "..", "1", ".", "max", "1e-5_f32"));
}

TEST(Tokens, TemplateArgumentsAreBracketsAndComparisonsAreNot) {
  EXPECT_THAT(trees_of("is<T, v<U>> ? a<b && c>d", Language::cpp),
              ElementsAre("is", "<T, v<U>>", "?", "a", "<", "b", "&&", "c", ">", "d"));
}

TEST(Tokens, WhatIsLeftOpenIsNamedWithItsLine) {
  EXPECT_THAT(trees_of("a\nf(]", Language::python),
              ElementsAre("a bracket has no partner on line 2"));
  EXPECT_THAT(trees_of("'a\n'", Language::python), ElementsAre("a string is not closed on line 1"));
  EXPECT_THAT(trees_of(std::string(1000, '('), Language::rust),
              ElementsAre(HasSubstr("too deeply")));
}

TEST(Conditions, OnlyATestOfTheTypeIsDecided) {
  const auto holds = [](const std::string& text, Language language = Language::python) {
    const auto file = read_file("", text, language);
    const Span all = (*file)->all();
    return holds_for(all.upto(all.size() - (language == Language::python ? 1 : 0)),
                     {nullptr, "f32"});
  };
  EXPECT_EQ(holds("x.dtype == np.float32"), true);
  EXPECT_EQ(holds("dtype not in ('f', 'F')"), false);
  EXPECT_EQ(holds("dtype is float or dtype == torch.float"), true);
  EXPECT_EQ(holds("dtype == 'f8' and n > 3"), false);
  EXPECT_EQ(holds("dtype == 'f4' and n > 3"), std::nullopt);
  EXPECT_EQ(holds("!std::is_same<T, double>::value", Language::cpp), true);
}

}  // namespace
}  // namespace nearmiss::source
