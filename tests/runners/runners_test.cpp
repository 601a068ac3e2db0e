#include <gmock/gmock.h>

#include "analysed.hpp"
#include "support/limits.hpp"

namespace nearmiss {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

Report of_fixture(std::string_view name) {
  return analysed(fixture(name));
}

TEST(Pytest, EveryStyleGivesEachTestOnceWithItsMessage) {
  for (const char* name : {"pytest-tb-long.log", "pytest-tb-short.log", "pytest-tb-line.log",
                           "pytest-tb-line-current.log", "pytest-tb-native.log", "pytest-tb-no.log",
                           "pytest-xdist.log", "junit-pytest.xml"}) {
    SCOPED_TRACE(name);
    const Report report = of_fixture(std::string("logs/") + name);
    EXPECT_THAT(tests_in(report), UnorderedElementsAre("test_runner.py::test_ids[two words]",
                                                       "test_runner.py::test_ids[a - b [c]]",
                                                       "test_runner.py::TestGroup::test_method",
                                                       "test_runner.py::test_setup",
                                                       "test_runner.py::test_teardown_too"));
    EXPECT_THAT(finding_named(report, "test_method").facts.failure->message, HasSubstr("KeyError"));
    EXPECT_NE(finding_named(report, "two words").suggestion(), nullptr);
    EXPECT_THAT(report.warnings, IsEmpty());
  }
}

TEST(Pytest, WithoutASummaryTheHeadersNameTheTests) {
  EXPECT_THAT(tests_in(of_fixture("logs/pytest-quiet.log")),
              UnorderedElementsAre("test_setup", "test_teardown_too", "test_ids[two words]",
                                   "test_ids[a - b [c]]", "TestGroup.test_method"));
}

TEST(Pytest, GivesTheSourceLocationAndTheLogLine) {
  const std::string log = fixture("logs/example.log");
  const Report report = analysed(log);
  const Finding& finding = finding_named(report, "test_matmul");
  EXPECT_EQ(finding.location->file, "test_kernels.py");
  EXPECT_THAT(split(fixture("example/test_kernels.py"), "\n").at(finding.location->line - 1),
              HasSubstr("assert_allclose(kernels.matmul"));
  EXPECT_THAT(split(log, "\n").at(finding.facts.failure->log_line - 1),
              HasSubstr("_ test_matmul_fp32 _"));
}

TEST(Pytest, RerunsAndSubtestsAreOneEntry) {
  const Report report = of_fixture("logs/pytest-retries.log");
  EXPECT_THAT(tests_in(report),
              ElementsAre("test_retries.py::test_passes_on_retry (flaky)",
                          "test_retries.py::test_never_passes", "test_retries.py::test_subtests"));
  EXPECT_NEAR(finding_named(report, "subtests").observed.max_abs.value_or(0), 3e-6, 1e-12);
}

TEST(Pytest, ACollectionErrorIsAFailureOfItsFile) {
  EXPECT_THAT(tests_in(of_fixture("logs/pytest-collection.log")),
              ElementsAre("test_broken_import.py"));
}

TEST(Pytest, TestsOfOneNameInTwoFilesKeepTheirOwnMessages) {
  const Report report = analysed(
      "=== FAILURES ===\n___ test_sum ___\nb.py:3: in test_sum\nE   KeyError: 'b'\n___ test_sum "
      "___\na.py:3: in test_sum\nE   KeyError: 'a'\n"
      "=== short test summary info ===\nFAILED a.py::test_sum\nFAILED b.py::test_sum\n=== 2 failed "
      "in 1.0s ===\n");
  EXPECT_EQ(finding_named(report, "a.py").facts.failure->message, "KeyError: 'a'");
  EXPECT_EQ(finding_named(report, "b.py").facts.failure->message, "KeyError: 'b'");
}

TEST(Pytest, ASessionInCapturedOutputIsNotCounted) {
  const Report report = analysed(
      "=== FAILURES ===\n___ test_plugin ___\nE   KeyError\n--- Captured stdout call ---\n=== test "
      "session starts ===\n"
      "=== FAILURES ===\n___ test_inner ___\nE   KeyError\nFAILED inner.py::test_inner\n=== 1 "
      "failed in 0.1s ===\n"
      "=== short test summary info ===\nFAILED a.py::test_plugin\n=== 1 failed in 1.0s ===\n");
  EXPECT_THAT(tests_in(report), ElementsAre("a.py::test_plugin"));
}

TEST(Pytest, ASkipIsNoOtherRunnersStatus) {
  EXPECT_THAT(tests_in(analysed("=== short test summary info ===\nSKIPPED [1] a.py:3: needs a "
                                "GPU\n=== 1 skipped in 1.0s ===\n")),
              IsEmpty());
}

TEST(Unittest, AbslsStatusLinesAndReportsAreOneTest) {
  const Report plain = of_fixture("logs/unittest.log");
  EXPECT_EQ(plain.findings.size(), 8U);
  EXPECT_THAT(tests_in(of_fixture("logs/absl.log")),
              testing::UnorderedElementsAreArray(tests_in(plain)));
}

TEST(Unittest, NoseMayNameATestByItsDocstring) {
  EXPECT_THAT(tests_in(analysed(std::string(70, '=') + "\nFAIL: Sums stay exact.\nKeyError\n")),
              ElementsAre("Sums stay exact."));
  EXPECT_THAT(tests_in(analysed(std::string(50, '=') + "\nERROR: Could not build wheels\n")),
              IsEmpty());
}

TEST(Libtest, OneNameInTwoBinariesIsTwoTests) {
  EXPECT_THAT(
      tests_in(of_fixture("logs/cargo.log")),
      testing::IsSupersetOf({"tests::other_shape in suite", "tests::other_shape in second",
                             "src/lib.rs - rounding_doc_test (line 1) in Doc-tests suite"}));
}

TEST(Libtest, ThePanicOfAPassingTestIsNoFailure) {
  EXPECT_THAT(tests_in(of_fixture("logs/cargo-nocapture.log")),
              testing::Each(testing::Not(HasSubstr("passes"))));
}

TEST(Libtest, APanicBelongsToTheTestThatItNames) {
  const Report report = of_fixture("written/burn.log");
  EXPECT_EQ(finding_named(report, "bug_stalled").observed.max_abs, 344);
  EXPECT_LT(finding_named(report, "rounding_exact").observed.max_abs, 1e-6);
}

TEST(Libtest, TheLocationIsThePanicsWhereAMacroMadeTheTest) {
  const Report report = analysed(
      "---- sum_gpu stdout ----\nthread 'sum_gpu' panicked at tests/ops.rs:262:5:\nno\n"
      "stack backtrace:\n   3: ops::sum_gpu\n             at ./src/test_utils.rs:29\n");
  EXPECT_EQ(report.findings.at(0).facts.failure->frames.size(), 2U);
  EXPECT_EQ(report.findings.at(0).location->line, 262U);
}

TEST(Libtest, BinariesNamedEarlyStillGetTheirOwnTests) {
  const Report report = analysed(
      "  Running tests/a.rs (target/debug/deps/a-0123456789abcdef)\n  Running tests/b.rs "
      "(target/debug/deps/b-0123456789abcdef)\n"
      "running 1 test\ntest x ... FAILED\ntest result: FAILED. 0 passed; 1 failed\n"
      "running 1 test\ntest x ... ok\ntest result: ok. 1 passed; 0 failed\n");
  EXPECT_THAT(tests_in(report), ElementsAre("x in a"));
}

TEST(Nextest, RetriesAndInnerReportsCountOnce) {
  const Report report = of_fixture("logs/nextest.log");
  EXPECT_THAT(tests_in(report), Contains("tests::passes_on_retry in suite::second (flaky)"));
  EXPECT_THAT(tests_in(report),
              testing::UnorderedElementsAreArray(tests_in(of_fixture("logs/junit-nextest.xml"))));
  EXPECT_EQ(finding_named(report, "rounding_abs_diff").facts.runs_seen, 2U);
}

TEST(Nextest, AStatusLineMayHaveTriesAndCounters) {
  EXPECT_THAT(tests_in(analysed("        FAIL [   0.077s] c a\n"
                                "  TRY 2 FAIL [>  1.000s] (2/9) c::bin b\n"
                                "     SIGSEGV [   0.077s] [2/3] ( 3/10) c d\n"
                                "        FAIL [see the docs] c e\n")),
              ElementsAre("a in c", "b in c::bin", "d in c"));
}

TEST(Boost, ChecksThatFailInALoopAreOneAssertion) {
  const Report report = analysed(
      "a.cpp(4): error: in \"s/t\": absolute value of x{2e-07} exceeds 1e-07\n"
      "a.cpp(4): fatal error: in \"s/t\": absolute value of x{3e-07} exceeds 1e-07\n"
      "a.cpp(9): error in \"old\": check a failed\n"
      "a terror in \"prose\": is no failure\n");
  EXPECT_THAT(tests_in(report), testing::UnorderedElementsAre("s/t", "old"));
  EXPECT_EQ(finding_named(report, "s/t").assessments.size(), 1U);
  EXPECT_EQ(finding_named(report, "s/t").observed.max_abs, 3e-7);
}

TEST(Gtest, TypedAndParameterisedNamesWithOrWithoutRunLines) {
  for (const char* name : {"logs/gtest-names.log", "logs/gtest-brief.log"}) {
    const Report report = of_fixture(name);
    EXPECT_THAT(tests_in(report), ElementsAre("Typed/0.Sum", "Small/Sized.Mean/1")) << name;
    EXPECT_EQ(finding_named(report, "Typed").facts.dtype, Dtype::f32) << name;
    EXPECT_NEAR(finding_named(report, "Mean").observed.max_abs.value_or(0), 3e-9, 1e-15) << name;
  }
}

TEST(Gtest, ATestThatFailsInSomeIterationsIsFlaky) {
  EXPECT_THAT(tests_in(of_fixture("logs/gtest-repeat.log")),
              ElementsAre("Repeated.FailsOnce (flaky)"));
}

TEST(Crashes, AreFailuresOfTheRunningTest) {
  for (const char* name :
       {"logs/gtest-crash.log", "logs/pytest-crash.log", "logs/cargo.log", "logs/nextest.log"}) {
    const Report report = of_fixture(name);
    EXPECT_TRUE(finding_named(report, "borts").facts.failure->crashed) << name;
  }
}

TEST(Ctest, IsAnEntryOnlyWhereNoInnerTestExplainsIt) {
  EXPECT_THAT(tests_in(of_fixture("logs/ctest.log")),
              ElementsAre("near", "crash", "script", "hangs"));
  for (const char* name : {"logs/ctest-on-failure.log", "logs/ctest-verbose.log"}) {
    const Report report = of_fixture(name);
    EXPECT_THAT(tests_in(report),
                UnorderedElementsAre("Cases.rounding_near_loop in near", "Process.Aborts in crash",
                                     "script", "hangs"))
        << name;
    EXPECT_EQ(finding_named(report, "near_loop").observed.mismatched, 2U) << name;
    EXPECT_EQ(finding_named(report, "script").observed.max_abs, 3.1e-6) << name;
  }
}

TEST(Ctest, ANameMayHoldDotsAndSpaces) {
  EXPECT_THAT(tests_in(analysed("1/3 Test #1: a.b c.. ........***Failed    0.01 sec\n"
                                "    Test #1: a.b c.. ........   Passed    0.01 sec\n"
                                "2/3 Test #2: d ...Subprocess aborted***Exception:   0.10 sec\n"
                                "3/3 Test #3: e ..............***Skipped   0.00 sec\n")),
              testing::UnorderedElementsAre("a.b c.. (flaky)", "d"));
}

TEST(Ctest, InterleavedTestsKeepTheirOwnNumbers) {
  const Report report = analysed(
      "    Start 1: one\n    Start 2: two\n1: [ RUN      ] A.First\n2: [ RUN      ] B.Second\n"
      "2: b.cc:2: Failure\n1: a.cc:1: Failure\n2: Expected: (err) <= (tol), actual: 2e-06 vs "
      "1e-06\n"
      "1: Expected: (err) <= (tol), actual: 7e-06 vs 1e-06\n1: [  FAILED  ] A.First (1 ms)\n2: [  "
      "FAILED  ] B.Second (1 ms)\n");
  EXPECT_EQ(finding_named(report, "First").observed.max_abs, 7e-6);
  EXPECT_EQ(finding_named(report, "Second").observed.max_abs, 2e-6);
}

TEST(Bazel, ShardsAttemptsAndTargetsWithNoOutput) {
  EXPECT_THAT(tests_in(of_fixture("written/bazel.log")),
              ElementsAre("Reduce.rounding_xla in //xla/tests:dot_test_gpu_h100",
                          "Softmax.rounding_onnxruntime in //ort:provider_test (flaky)",
                          "//tools:other_slow_test", "//tools:silent_test"));
}

TEST(Pastes, TakeTheNameFromWhereverItIs) {
  const std::string message = "AssertionError: 1.5 != 1.6 within 7 places\n";
  EXPECT_THAT(tests_in(analysed("  File \"t.py\", line 3, in test_frame\n    check()\n" + message)),
              ElementsAre("test_frame"));
  EXPECT_THAT(tests_in(analysed("    def test_echoed():\n>       check()\nE       " + message)),
              ElementsAre("test_echoed"));
  EXPECT_THAT(tests_in(analysed(
                  message + "To execute this test, run:\n    python test/t.py TestA.test_repro\n")),
              ElementsAre("TestA.test_repro"));
  EXPECT_THAT(tests_in(analysed(message + message)), ElementsAre("(unnamed test)"));
}

TEST(Pastes, ADocstringsExampleIsNoFailure) {
  EXPECT_THAT(tests_in(analysed(">>> check(1.5, 1.6)\nTraceback (most recent call last):\n    "
                                "...\nAssertionError: 1.5 != 1.6 within 7 places\n")),
              IsEmpty());
}

TEST(Pastes, ASummaryMayLackItsStatusColumn) {
  const Report report =
      analysed("tests/a.py::test_x - AssertionError: 0.0003 not less than 0.0001\n");
  EXPECT_EQ(finding_named(report, "tests/a.py::test_x").observed.max_abs, 3e-4);
}

TEST(Logs, HoldSeveralRunners) {
  size_t apart = 0;
  std::string together;
  for (const char* name : {"written/burn.log", "logs/example.log", "logs/gtest.log",
                           "logs/unittest.log", "logs/catch2.log", "logs/doctest.log"}) {
    apart += of_fixture(name).findings.size();
    together += fixture(name);
  }
  EXPECT_EQ(analysed(together).findings.size(), apart);
}

TEST(Logs, SayWhenFailuresMayBeMissing) {
  EXPECT_THAT(
      analysed("running 9 tests\ntest a ... FAILED\ntest result: FAILED. 6 passed; 3 failed\n")
          .warnings,
      ElementsAre(HasSubstr("counts 3 failures at line 3, but the log shows only 1")));
  EXPECT_THAT(analysed("running 9 tests\ntest a ... ok\n").warnings,
              ElementsAre(HasSubstr("ends before its summary")));
}

TEST(Logs, CutAtAnyByteStillGiveAReport) {
  const std::string log = fixture("logs/ctest-verbose.log");
  for (size_t length = 0; length < log.size(); length += 7) {
    EXPECT_LE(analysed(log.substr(0, length)).findings.size(), 4U) << length;
  }
}

TEST(Logs, AnEndlessBlockKeepsItsMessage) {
  std::string log = "---- a::b stdout ----\n";
  while (log.size() < 2 * limits::kFailureTextBytes) log += std::string(4000, 'x') + "\n";
  const Report report = analysed(log + "thread 'a::b' panicked at a.rs:1:1:\nout of cheese\n");
  EXPECT_EQ(report.findings.at(0).facts.failure->message, "out of cheese");
  EXPECT_THAT(report.warnings, Contains(HasSubstr("its middle was cut")));
}

TEST(Retries, CountOnlyUnderTheSameInterpreter) {
  const auto session = [](const std::string& python, const std::string& result) {
    return "+ pytest\n=== test session starts ===\nplatform linux -- Python " + python +
           "\na.py::test_x " + result + "\n=== 1 " + lower(result) + " in 1.0s ===\n";
  };
  EXPECT_THAT(tests_in(analysed(session("3.12", "FAILED") + session("3.12", "PASSED"))),
              ElementsAre("a.py::test_x (flaky)"));
  EXPECT_THAT(tests_in(analysed(session("3.12", "FAILED") + session("3.13", "PASSED"))),
              ElementsAre("a.py::test_x"));
  EXPECT_THAT(tests_in(analysed(session("3.12", "PASSED") + session("3.12", "FAILED"))),
              ElementsAre("a.py::test_x"));
}

TEST(Jobs, InOneStreamStayApart) {
  const std::string stamp = "\tTest\t2026-01-14T08:10:09.3621462Z ";
  const Report report = analysed("macos-14" + stamp + "test a::b ... FAILED\nubuntu-24.04" + stamp +
                                 "test a::b ... ok\n");
  EXPECT_THAT(tests_in(report), ElementsAre("a::b"));
  EXPECT_EQ(report.findings.at(0).facts.platform.label, "macos-arm64");
  EXPECT_THAT(report.findings.at(0).facts.passes_on(), ElementsAre("linux"));
}

}  // namespace
}  // namespace nearmiss
