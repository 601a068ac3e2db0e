// A wrong number is worse than none.

#include <gmock/gmock.h>

#include "analysed.hpp"
#include "made_logs.hpp"
#include "pipeline/triage.hpp"
#include "report/wording.hpp"

namespace nearmiss {
namespace {

using ::testing::DoubleNear;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::Optional;

Observed observed_in(const std::string& log) {
  return analysed(log).findings.at(0).observed;
}

Verdict verdict_on(const std::string& log) {
  return analysed(log).findings.at(0).judgement().verdict;
}

std::string python_message(std::string_view message, std::string_view source = "check()") {
  return pytest_failure("test_case", message, source);
}

TEST(Misreading, EchoedSourceHoldsNoFigures) {
  const Observed observed = observed_in(
      gtest_message("Value of: std::abs(error * 60.0) < limit\n  Actual: false\nExpected: true"));
  EXPECT_EQ(observed.max_abs, std::nullopt);
}

TEST(Misreading, ADateIndexIsNoValue) {
  const Observed observed = observed_in(python_message(
      "assert False\n +  where False = <function allclose at 0x7f>(2021-03-01    1.5\\n2021-03-02  "
      "  2.5\\ndtype: float64, 2022-07-01    1.5\\n2022-07-02    2.5\\ndtype: float64)",
      "assert np.allclose(a, b)"));
  EXPECT_EQ(observed.max_abs, std::nullopt);
}

TEST(Misreading, ComplexValuesShowNoFactorThatTheLogLacks) {
  const Report report = analysed(python_message(
      "AssertionError:\nItems are not equal:\n ACTUAL: (3.5+4j)\n DESIRED: (-3.5+4j)"));
  EXPECT_THAT(reasons_of(report.findings.at(0).judgement()), Not(HasSubstr("factor")));
  EXPECT_THAT(report.findings.at(0).observed.max_abs, Optional(DoubleNear(7, 1e-9)));
}

TEST(Misreading, ALogThatIsCutInAMatcherShowsNoBug) {
  EXPECT_EQ(verdict_on("[ RUN      ] A.B\nt.cc:3: Failure\nValue of: v\nExpected: has 2 elements "
                       "where\nelement #0 is approximately 1.5 (absolute error <= 1e-09),\n"
                       "element #1 is approximately 70.25 (absolute error <= 1e-09)\n"),
            Verdict::unclear);
}

TEST(Misreading, AClassNameAloneIsNoMessage) {
  EXPECT_EQ(verdict_on("FAILED t.py::test_a - AssertionError: \n"), Verdict::no_details);
}

TEST(Labels, CountInProseToo) {
  EXPECT_THAT(
      observed_in(python_message("AssertionError: tm_result: 2.75, ref_result: 2.5")).max_abs,
      Optional(DoubleNear(0.25, 1e-9)));
  const Observed maxima =
      observed_in(python_message("AssertionError: max rtol: 0.0317 max atol: 126"));
  EXPECT_THAT(maxima.max_abs, Optional(126));
  EXPECT_THAT(maxima.max_rel, Optional(0.0317));
}

TEST(Pandas, AnIndexOfFloatsIsNumeric) {
  EXPECT_EQ(
      verdict_on(python_message("AssertionError: Series.index are different\n\nSeries.index values "
                                "are different (50.0 %)\n"
                                "[left]:  Index([0.30000000000000004, 5.0], dtype='float64')\n"
                                "[right]: Index([0.3, 5.0], dtype='float64')")),
      Verdict::rounding);
}

TEST(Chains, AreBoundsLikeAnyOther) {
  EXPECT_EQ(verdict_on(python_message("assert 3e-15 < 1e-15", "assert 0 <= err < 1e-15")),
            Verdict::rounding);
  EXPECT_THAT(
      observed_in(python_message("assert -1e-15 < -3e-15", "assert -1e-15 < err < 1e-15")).max_abs,
      Optional(3e-15));
}

TEST(Approx, ItsScaleIsPartOfItsRule) {
  const Report report = analysed(catch2_message(
      "CHECK( x == Approx(1.0).epsilon(1e-9).scale(999) )", "1.000002 == Approx( 1.0 )"));
  EXPECT_THAT(report.findings.at(0).assessments.at(0).facts.measured.over,
              Optional(DoubleNear(2, 0.01)));
}

TEST(NameResolver, AWordWithAnEverydayMeaningExcusesNothing) {
  EXPECT_NE(verdict_on(numpy_failure("test_half_life", {0.709}, {0.7}, 1e-4)), Verdict::rounding);
  const std::string product = torch_failure("test_matmul[float32]", 0.02, 9);
  const auto tf32_in = [&](const char* path) {
    Evidence evidence = evidence_in(product, {path});
    return triage(std::move(evidence), built_in_families(), {}).findings.at(0).judgement().tf32;
  };
  EXPECT_EQ(tf32_in("a10.log"), Tf32::possible);
  EXPECT_EQ(tf32_in("nvidia-a10.log"), Tf32::likely);
}

}  // namespace
}  // namespace nearmiss
