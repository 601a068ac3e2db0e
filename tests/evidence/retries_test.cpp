// When a pass after a failure is a retry.

#include <gmock/gmock.h>

#include "analysed.hpp"

namespace nearmiss {
namespace {

std::string gtest_run(bool passes) {
  return std::string("[==========] Running 1 test from 1 test suite.\n[ RUN      ] S.A\n") +
         (passes ? "[       OK ] S.A (0 ms)\n[  PASSED  ] 1 test.\n"
                 : "[  FAILED  ] S.A (0 ms)\n[  PASSED  ] 0 tests.\n"
                   "[  FAILED  ] 1 test, listed below:\n[  FAILED  ] S.A\n\n 1 FAILED TEST\n");
}

std::string pytest_run(const std::string& result, const std::string& rank = "") {
  return rank + "=== test session starts ===\n" + rank + "platform linux -- Python 3.12\n" + rank +
         "a.py::test_x " + result + "\n" + rank + "=== 1 " + lower(result) + " in 1.0s ===\n";
}

bool is_flaky(const std::string& log) {
  const Report report = analysed(log);
  return report.findings.size() == 1 && report.findings.front().facts.failure->flaky;
}

bool is_a_retry(const std::string& before, const std::string& between) {
  return is_flaky(before + gtest_run(false) + between + gtest_run(true));
}

std::string step_with(const std::string& script) {
  return "##[group]Run " + script + "\nshell: bash\n##[endgroup]\n";
}

TEST(Retries, AreOfTheSameCommand) {
  EXPECT_TRUE(is_a_retry("+ ./unit\n", "+ ./unit\n"));
  EXPECT_TRUE(is_a_retry("+ B=1\n+ ./unit\n+ tee a.log\n", "+ i=2\n+ sleep 5\n+ B=1\n+ ./unit\n"));
  EXPECT_FALSE(is_a_retry("+ ./unit_avx\n", "+ ./unit_sse\n"));
  EXPECT_FALSE(is_a_retry("$ ./unit --backend=a\n", "$ ./unit --backend=b\n"));
  EXPECT_FALSE(is_a_retry("+ ./unit\n", "+ export OMP_NUM_THREADS=1\n+ ./unit\n"));
  EXPECT_FALSE(is_a_retry("+ ./unit\n", "+ cd ../debug\n+ ./unit\n"));
  EXPECT_FALSE(is_a_retry("+ ./unit\n", "+ make CC=clang\n+ ./unit\n"));
}

TEST(Retries, WithinOneScriptNeedItsWord) {
  EXPECT_TRUE(is_a_retry(step_with("./unit || ./unit"), ""));
  EXPECT_TRUE(is_a_retry(step_with("for i in 1 2; do ./unit && break; done"), ""));
  EXPECT_TRUE(is_a_retry(step_with("./ci.sh"), "Retrying the failed tests\n"));
  EXPECT_FALSE(is_a_retry(step_with("./ci.sh"), ""));
  EXPECT_FALSE(is_a_retry(step_with("./avx || true\n./sse"), ""));
  EXPECT_FALSE(is_a_retry(step_with("for b in x y; do B=$b retry ./unit; done"), ""));
}

TEST(Retries, WithNoCommandShownNeedAWordOfRetrying) {
  EXPECT_FALSE(is_a_retry("", ""));
  EXPECT_FALSE(is_flaky(pytest_run("FAILED") + pytest_run("PASSED")));
  EXPECT_TRUE(is_flaky(pytest_run("FAILED") + "Attempt 2 of 3\n" + pytest_run("PASSED")));
}

TEST(Retries, OfOneBackendDoNotExcuseAnother) {
  EXPECT_FALSE(is_flaky("+ B=1 pytest\n" + pytest_run("FAILED") + "+ B=2 pytest\n" +
                        pytest_run("FAILED") + "+ B=2 pytest\n" + pytest_run("PASSED")));
}

TEST(Retries, AreOnTheSameRank) {
  for (const auto& [first, second] :
       {std::pair("[1,0]<stdout>:", "[1,1]<stdout>:"), std::pair("[default0]:", "[default1]:")}) {
    EXPECT_TRUE(
        is_flaky(pytest_run("FAILED", first) + first + "Retrying\n" + pytest_run("PASSED", first)));
    EXPECT_FALSE(is_flaky(pytest_run("FAILED", first) + second + "Retrying\n" +
                          pytest_run("PASSED", second)));
  }
}

TEST(Retries, OfCtestAreInTheSameBuildFolder) {
  const std::string failed =
      "Test project /b/one\n1/1 Test #1: a ...***Failed    0.01 sec\n"
      "0% tests passed, 1 tests failed out of 1\n";
  const std::string passed =
      "1/1 Test #1: a ...   Passed    0.01 sec\n100% tests passed, 0 tests failed out of 1\n";
  EXPECT_TRUE(is_flaky("+ ctest\n" + failed + "+ ctest\nTest project /b/one\n" + passed));
  EXPECT_FALSE(is_flaky("+ ctest\n" + failed + "+ ctest\nTest project /b/two\n" + passed));
}

}  // namespace
}  // namespace nearmiss
