// Jobs that fail or stop somewhere else than in a test.

#include <gmock/gmock.h>

#include "analysed.hpp"

namespace nearmiss {
namespace {

constexpr std::string_view kGreen =
    "===== test session starts =====\ncollected 1 item\n\nt.py .\n\n===== 1 passed in 0.01s "
    "=====\n";

bool is_stopped_by(std::string_view line) {
  return has_gap(evidence_in(std::string(kGreen).append(line) + "\n").runs.at(0), GapKind::stopped);
}

TEST(OutsideTests, ARunnerThatBreaksDownIsAFailure) {
  for (const char* line : {"INTERNALERROR> Traceback (most recent call last):",
                           "error: test failed, to rerun pass `--test plain`",
                           "[  FAILED  ] 0 tests, listed below:"}) {
    const Report report = analysed(std::string(kGreen) + line + "\n");
    ASSERT_EQ(report.findings.size(), 1) << line;
    EXPECT_EQ(report.findings[0].facts.failure->message, line);
  }
}

TEST(OutsideTests, AStopIsNamedUnlessATestMerelyPrintsItsWords) {
  EXPECT_TRUE(is_stopped_by("Error: Process completed with exit code 124."));
  EXPECT_TRUE(is_stopped_by("!!!!!!!! KeyboardInterrupt !!!!!!!!"));
  EXPECT_TRUE(is_stopped_by(
      "slurmstepd: error: *** JOB 7 ON n1 CANCELLED AT 2026-03-04T05:06:07 DUE TO TIME LIMIT ***"));
  EXPECT_TRUE(is_stopped_by("##[error]The operation was canceled."));
  EXPECT_FALSE(is_stopped_by("The operation was canceled."));
}

TEST(OutsideTests, ADoctestWarningFailsNothing) {
  const std::string warned =
      "TEST CASE:  mild\n\nk.cc:6: WARNING: WARN( a == Approx(2.5) ) is NOT correct!\n  values: "
      "WARN( 1.5 == Approx( 2.5 ) )\n\n";
  EXPECT_THAT(tests_in(analysed(warned)), ::testing::IsEmpty());
  EXPECT_THAT(tests_in(analysed(warned + "k.cc:7: ERROR: CHECK( ok ) is NOT correct!\n")),
              ::testing::ElementsAre("mild"));
}

}  // namespace
}  // namespace nearmiss
