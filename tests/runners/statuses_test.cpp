// Every status of the runners: never green by mistake, never red by mistake.

#include <gmock/gmock.h>

#include "analysed.hpp"

namespace nearmiss {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string nextest_line(const std::string& status, const std::string& test = "kiln t::glaze") {
  return status + " [   0.020s] " + test + "\n";
}

TEST(Statuses, SkipsAreToldFromTheRunnersTotals) {
  const auto has_skips = [](std::string_view log) { return evidence_in(log).runs.at(0).has_skips; };
  for (const char* log : {
           "1 passed, 2 skipped in 0.1s\n",
           "1 passed, 2 deselected in 0.1s\n",
           "Ran 3 tests in 0.1s\n\nOK (skipped=2)\n",
           "test result: ok. 1 passed; 0 failed; 2 ignored; 0 measured; 0 filtered out\n",
           "test result: ok. 1 passed; 0 failed; 0 ignored; 0 measured; 2 filtered out\n",
           "     Summary [   0.1s] 1 test run: 1 passed, 2 skipped\n",
           "[==========] 2 tests ran.\n[  PASSED  ] 1 test.\n[  SKIPPED ] 1 test.\n",
           "test cases: 3 | 1 passed | 2 skipped\n",
           "[doctest] test cases: 1 | 1 passed | 0 failed | 2 skipped\n",
       })
    EXPECT_TRUE(has_skips(log)) << log;
  EXPECT_FALSE(has_skips("loader: 2 skipped\n1 passed in 0.1s\n"));
  EXPECT_FALSE(has_skips("[doctest] test cases: 1 | 1 passed | 0 failed | 0 skipped\n"));
}

TEST(Statuses, ThoseOfOtherRunnersInATestsOutputAreItsText) {
  for (const char* line :
       {"=== RUN   TestA", "--- FAIL: TestA (0.00s)", "1/3 warm OK 0.01s", "2/3 probe FAIL 0.01s",
        "Stage > load FAILED", "OK (3)", "Test Summary:", "T E S T S", "ok  build 1.234s"}) {
    const Report report = analysed(
        std::string("[==========] Running 1 test from 1 test suite.\n[ RUN      ] A.B\n") + line +
        "\n[       OK ] A.B (0 ms)\n[==========] 1 test ran.\n[  PASSED  ] 1 test.\n");
    EXPECT_THAT(tests_in(report), IsEmpty()) << line;
    EXPECT_THAT(report.evidence->runs.at(0).gaps, IsEmpty()) << line;
    EXPECT_EQ(report.passed, 1U) << line;
  }
}

TEST(Statuses, TotalsAboveTheReportsDoNotCountTheNextRunners) {
  const std::string in_r =
      "[ FAIL 1 | WARN 0 | SKIP 0 | PASS 2 ]\n-- Failure (test-a.R:3:1): sums ------\nno\n";
  const std::string in_go = "--- FAIL: TestA (0.00s)\nFAIL\tkiln\t0.004s\n";
  const Report report = analysed(in_r + in_go);
  EXPECT_THAT(tests_in(report), testing::UnorderedElementsAre("sums", "TestA in kiln"));
  EXPECT_THAT(report.evidence->runs.at(0).gaps, IsEmpty());
}

TEST(MesonStatuses, OnlyThoseThatMesonCountsAreFailures) {
  const auto tests_with = [](const std::string& status) {
    return tests_in(analysed("1/1 kiln / glaze  " + status +
                             " 0.01s\n--- command ---\nmismatch: 1.5 != 2.5\n-------\n"));
  };
  for (const char* status : {"OK", "SKIP", "EXPECTEDFAIL"})
    EXPECT_THAT(tests_with(status), IsEmpty()) << status;
  for (const char* status : {"FAIL", "ERROR", "TIMEOUT", "UNEXPECTEDPASS"})
    EXPECT_THAT(tests_with(status), ElementsAre("kiln / glaze")) << status;
}

TEST(NextestStatuses, ThoseThatPass) {
  for (const char* status : {"PASS", "LEAK", "TIMEOUT-PASS", "SLOW + LEAK", "SLOW+TMPASS"}) {
    const Report report = analysed(nextest_line(status));
    EXPECT_THAT(tests_in(report), IsEmpty()) << status;
    EXPECT_EQ(report.passed, 1U) << status;
  }
}

TEST(NextestStatuses, ThoseThatFail) {
  for (const char* status :
       {"FAIL", "FAIL + LEAK", "XFAIL", "LEAK-FAIL", "TIMEOUT", "SIGBUS", "ABORT SIG 40",
        "FLKY-FL 2/3", "TRY 2 FL+LK", "TRY 2 LKFAIL", "TRY 2 TMT", "TRY 2 SEGV", "TRY 2 XFAIL"}) {
    EXPECT_THAT(tests_in(analysed(nextest_line(status))), ElementsAre("t::glaze in kiln"))
        << status;
  }
  EXPECT_EQ(analysed(nextest_line("TRY 2 TRAP")).findings.at(0).facts.failure->message,
            "crashed: TRAP");
}

TEST(NextestStatuses, ASetupScriptCountsOnlyWhenItFails) {
  const std::string start = "SETUP [      1/1] warm: sh warm.sh\n";
  for (const char* status : {"SETUP PASS", "SETUP LEAK", "SETUP SLOW"})
    EXPECT_THAT(tests_in(analysed(start + nextest_line(status, "warm: sh warm.sh"))), IsEmpty());
  for (const char* status : {"SETUP FAIL", "SETUP LKFAIL", "SETUP TMT", "SETUP XFAIL"}) {
    EXPECT_THAT(tests_in(analysed(start + nextest_line(status, "warm: sh warm.sh"))),
                ElementsAre("warm in setup script"));
  }
}

TEST(NextestStatuses, AFlakyTestFailsWhereTheRunnerSaysSo) {
  const std::string start = "Starting 1 test across 1 binary\n";
  const std::string flaky = start + nextest_line("TRY 1 FAIL") + nextest_line("TRY 2 PASS");
  EXPECT_THAT(tests_in(analysed(flaky)), ElementsAre("t::glaze in kiln (flaky)"));
  for (const std::string& sequel : {std::string("  - test configured to fail if flaky\n"),
                                    nextest_line("FLKY-FL 2/2"), start + nextest_line("FAIL")}) {
    EXPECT_THAT(tests_in(analysed(flaky + sequel)), ElementsAre("t::glaze in kiln")) << sequel;
  }
}

TEST(NextestStatuses, AStartIsNoAttempt) {
  const Report report = analysed(
      "START [         ] kiln t::glaze\n  command: kiln --exact t::glaze\n"
      "START [         ] kiln t::fire\n  command: kiln --exact t::fire\n" +
      nextest_line("FAIL") + "thread 't::glaze' panicked at a.rs:1:1:\ncracked\n");
  EXPECT_THAT(tests_in(report), ElementsAre("t::glaze in kiln"));
  EXPECT_EQ(report.findings.at(0).facts.failure->attempts, 1U);
}

std::string catch2_run(const std::vector<std::string>& failing, const std::string& totals) {
  const std::string rule = std::string(79, '-') + "\n";
  std::string log = "kiln is a Catch2 v3.5.0 host application.\n";
  for (const std::string& test : failing) {
    log.append(rule).append(test).append("\n").append(rule).append("k.cc:3\n");
    log.append(79, '.').append("\n\nk.cc:4: FAILED:\n  CHECK( hot() )\n\n");
  }
  return log + std::string(79, '=') + "\ntest cases: " + totals + "\n";
}

TEST(Catch2Statuses, ExpectedFailuresAreNone) {
  const Report report = analysed(catch2_run({"a", "b"}, "3 | 1 skipped | 2 failed as expected"));
  EXPECT_THAT(tests_in(report), IsEmpty());
  EXPECT_THAT(report.warnings, IsEmpty());
}

TEST(Catch2Statuses, BesideARealFailureAllAreListed) {
  const Report report = analysed(catch2_run({"a", "b"}, "2 | 1 failed | 1 failed as expected"));
  EXPECT_THAT(tests_in(report), ElementsAre("a", "b"));
  EXPECT_THAT(report.warnings, ElementsAre(HasSubstr("does not say which")));
}

TEST(Catch2Statuses, ATestThatShouldFailAndPassesHasNoName) {
  for (const std::string& log :
       {catch2_run({}, "1 | 1 failed"), catch2_run({"a"}, "2 | 1 failed | 1 failed as expected")}) {
    EXPECT_THAT(tests_in(analysed(log)), ElementsAre("(unnamed test)"));
  }
}

TEST(DoctestStatuses, ADecoratorHasTheLastWord) {
  const auto header = [](const std::string& name) {
    return std::string(79, '=') + "\nk.cc:3:\nTEST CASE:  " + name + "\n\n";
  };
  const std::string check = "k.cc:4: ERROR: CHECK( hot() ) is NOT correct!\n\n";
  const Report report = analysed(
      "[doctest] doctest version is \"2.4.9\"\n" + header("may\n  part") + check + header("may") +
      "Allowed to fail so marking it as not failed\n" + header("real") + check + header("should") +
      "Should have failed but didn't! Marking it as failed!\n" + header("slow") +
      "Test case exceeded time limit of 0.100000!\n" + std::string(79, '=') +
      "\n[doctest] test cases: 4 | 1 passed | 3 failed | 0 skipped\n");
  EXPECT_THAT(tests_in(report), ElementsAre("real", "should", "slow"));
  EXPECT_THAT(report.warnings, IsEmpty());
}

TEST(BazelStatuses, EachOfTheSummary) {
  const Report report = analysed(
      "//k:a   (cached) PASSED in 0.1s\n//k:b   SKIPPED\n//k:c   NO STATUS\n"
      "//k:d   FAILED TO BUILD\n//k:e   INCOMPLETE in 2.0s\n//k:f   (1/2 cached) FAILED\n"
      "Executed 2 out of 6 tests: 1 test passes, 1 fails to build, 2 fail locally and 2 were "
      "skipped.\n");
  EXPECT_THAT(tests_in(report), ElementsAre("//k:d", "//k:e", "//k:f"));
  EXPECT_EQ(finding_named(report, "//k:d").judgement().verdict, Verdict::not_numeric);
  EXPECT_THAT(report.warnings, ElementsAre(HasSubstr("tests were not run")));
}

TEST(BazelStatuses, APassInAnotherConfigurationIsNoRetry) {
  const std::string failed = "//k:a (k8-opt)   FAILED in 0.1s\n";
  const std::string passed = "//k:a (k8-dbg)   (cached) PASSED in 0.1s\n";
  EXPECT_THAT(tests_in(analysed(failed + passed)), ElementsAre("//k:a"));
  EXPECT_THAT(tests_in(analysed(passed + failed)), ElementsAre("//k:a"));
  const std::string command = "$ bazel test //k:a\n";
  const std::string first =
      command + failed + "Executed 1 out of 1 test: 1 fails locally.\n" + command;
  const std::string change = "INFO: Build option --copt has changed, discarding analysis cache.\n";
  EXPECT_THAT(tests_in(analysed(first + passed)), ElementsAre("//k:a (flaky)"));
  EXPECT_THAT(tests_in(analysed(first + change + passed)), ElementsAre("//k:a"));
  const auto output = [](const std::string& result) {
    return "==================== Test output for //k:a:\n[==========] Running 1 test\n"
           "[ RUN      ] K.Hot\n" +
           result + " K.Hot (1 ms)\n" + std::string(80, '=') + "\n";
  };
  EXPECT_THAT(tests_in(analysed(output("[  FAILED  ]") + output("[       OK ]") + passed + failed)),
              ElementsAre("K.Hot in //k:a"));
}

TEST(BoostStatuses, ExpectedFailuresAreNone) {
  EXPECT_THAT(tests_in(analysed("Running 1 test case...\nk.cc(4): error: in \"a\": check hot() has "
                                "failed\n\n*** No errors detected\n")),
              IsEmpty());
}

TEST(UnittestStatuses, AnUnexpectedSuccessFails) {
  const Report report = analysed(
      "test_a (k.T.test_a) ... unexpected success\nRan 2 tests in 0.1s\n\nFAILED (expected "
      "failures=1, unexpected successes=1)\n");
  EXPECT_THAT(tests_in(report), ElementsAre("test_a (k.T.test_a)"));
  EXPECT_THAT(report.warnings, IsEmpty());
}

TEST(LibtestStatuses, AMessageMayStandRightUnderOne) {
  const Report report = analysed(
      "test glaze ... FAILED\nassertion `left == right` failed\n  left: 1.5\n right: 4.0\n");
  EXPECT_EQ(finding_named(report, "glaze").observed.max_abs, 2.5);
}

}  // namespace
}  // namespace nearmiss
