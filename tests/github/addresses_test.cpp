#include <gmock/gmock.h>

#include "github/run_address.hpp"

namespace nearmiss::github {
namespace {

TEST(RunAddress, ReadsRunsAttemptsAndJobs) {
  const std::string run = "https://github.com/a-b/c.d/actions/runs/12345678901";
  EXPECT_EQ(*parse_run_url(run + "/", {}), (RunAddress{"a-b/c.d", 12345678901}));
  EXPECT_EQ(*parse_run_url(run + "/attempts/2?pr=1", {}), (RunAddress{"a-b/c.d", 12345678901, 2}));
  EXPECT_EQ(*parse_run_url(run + "/job/7#step:2:1", {}),
            (RunAddress{"a-b/c.d", 12345678901, 0, 7}));
}

TEST(RunAddress, RefusesOtherPages) {
  for (const char* path : {"a/b", "a/b/pull/1", "a/b/actions/runs/x", "a/b/actions/runs/1/job/0",
                           "a/%2e%2e/actions/runs/1", "a/b/actions/runs/99999999999999999999"}) {
    EXPECT_FALSE(parse_run_url(std::string("https://github.com/") + path, {})) << path;
  }
}

TEST(RunAddress, AnotherHostNeedsItsOwnApi) {
  const std::string url = "https://code.example/a/b/actions/runs/1";
  EXPECT_FALSE(parse_run_url(url, {}));
  EXPECT_FALSE(parse_run_url("https://github.com@code.example/a/b/actions/runs/1", {}));
  EXPECT_TRUE(parse_run_url(url, {.api_url = "https://code.example/api/v3"}));
}

}  // namespace
}  // namespace nearmiss::github
