// Messages of known frameworks that the recorded logs do not hold.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "analysed.hpp"
#include "made_logs.hpp"

namespace nearmiss {
namespace {

using ::testing::DoubleNear;
using ::testing::HasSubstr;
using ::testing::Optional;

/// What matters of a log's only failure.
struct Outcome {
  Verdict verdict = Verdict::no_details;
  std::optional<Dtype> dtype;
  Observed observed;
  std::string code;
};

Outcome outcome_of(const std::string& log) {
  const Report report = analysed(log);
  const Finding& finding = finding_named(report, "");
  const Suggestion* suggestion = finding.suggestion();
  return {finding.judgement().verdict, finding.facts.dtype, finding.observed,
          suggestion == nullptr ? "" : suggestion->code_or_change()};
}

Outcome of_pytest(std::string_view message, std::string_view source) {
  return outcome_of(pytest_failure("test_case", message, source));
}

TEST(Floors, ASimilarityGetsALowerFloor) {
  EXPECT_EQ(of_pytest("assert 0.999985 > 0.99999", "assert cos_sim > 0.99999").code,
            "assert cos_sim > 0.99998");
  EXPECT_EQ(of_pytest("AssertionError: tensor(58.5000) not greater than 60",
                      "self.assertGreater(sqnr, 60)")
                .code,
            "self.assertGreater(sqnr, 56.9)");
  EXPECT_EQ(outcome_of(gtest_message("Expected: (pcc) >= (0.999), actual: 0.31 vs 0.999")).verdict,
            Verdict::suspect);
  EXPECT_EQ(outcome_of(cargo_message("cosine similarity 0.42 is below 0.99")).verdict,
            Verdict::suspect);
}

TEST(Floors, OtherScoresAreNotNumeric) {
  EXPECT_EQ(of_pytest("assert 0.91 > 0.95", "assert accuracy > 0.95").verdict,
            Verdict::not_numeric);
}

TEST(Bounds, AMultipleOfAReferencesErrorIsRaisedInTheSource) {
  EXPECT_EQ(of_pytest("assert 0.0048828125 <= (2 * 0.001953125)", "assert err <= 2 * ref_err").code,
            "assert err <= 2 * (2 * ref_err)");
  EXPECT_EQ(of_pytest("assert 96.0 <= (2 * 0.001953125)", "check()").verdict, Verdict::suspect);
  EXPECT_EQ(of_pytest("assert 0.3141592653 <= (2 * 0.1)", "check()").verdict, Verdict::not_numeric);
}

TEST(Bounds, ATinyLimitIsNoTiming) {
  EXPECT_EQ(of_pytest("assert 3e-15 < 1e-15", "assert abs(time - t0) < 1e-15").verdict,
            Verdict::rounding);
  EXPECT_EQ(of_pytest("assert 0.3 < 0.1", "assert abs(time - t0) < 0.1").verdict,
            Verdict::not_numeric);
}

TEST(Bounds, AScoreOrADemandToDifferIsNoError) {
  EXPECT_EQ(of_pytest("assert 0.00012 < 0.0001", "assert loss < 1e-4").verdict,
            Verdict::not_numeric);
  EXPECT_EQ(of_pytest("assert 1e-06 < 2e-07", "assert 1e-6 < diff").verdict, Verdict::not_numeric);
  EXPECT_EQ(outcome_of(gtest_message("Expected: (tol) < (diff), actual: 1e-06 vs 2e-07")).verdict,
            Verdict::not_numeric);
}

TEST(Bounds, AFigureInAMessageIsNotRewritten) {
  EXPECT_EQ(of_pytest("AssertionError: max diff 2.1e-06 exceeds 1e-6",
                      "assert ok, f'max diff {d} exceeds 1e-6'")
                .code,
            "an absolute tolerance of 5e-6");
}

TEST(Containers, ALaterElementThatIsPrintedCounts) {
  EXPECT_EQ(of_pytest("assert [0.30000000000000004, 5.5] == [0.3, 9.5]\nAt index 0 diff: "
                      "0.30000000000000004 != 0.3",
                      "assert a == b")
                .verdict,
            Verdict::suspect);
  EXPECT_EQ(outcome_of(gtest_message("Value of: v\nExpected: only contains elements that is "
                                     "approximately 1 (absolute error <= 1e-06)\n"
                                     "  Actual: { 1.00000203, 7.5 }, whose element #0 doesn't "
                                     "match, which is 2.02656e-06 from 1"))
                .verdict,
            Verdict::suspect);
}

TEST(Containers, TheTestsOwnMessageAddsWhatCutArraysHide) {
  const Outcome outcome = of_pytest(
      "AssertionError: max diff 0.75\nassert False\n +  where False = <function allclose at 0x1>("
      "array([1.00002, ..., 2.5]), array([1.0, ..., 2.5]))",
      "assert np.allclose(a, b), report(a, b)");
  EXPECT_THAT(outcome.observed.max_abs, Optional(0.75));
  EXPECT_EQ(outcome.verdict, Verdict::suspect);
}

TEST(Gtest, ReadsVectorsAndMatricesThatPrintThemselves) {
  const auto equality = [](std::string_view first, std::string_view second) {
    return outcome_of(gtest_message(fmt::format(
        "Expected equality of these values:\n  a\n    Which is: {}\n  b\n    Which is: {}", first,
        second)));
  };
  EXPECT_THAT(equality("1 2.5 -3", "1 2.75 -3").observed.max_abs, Optional(0.25));
  EXPECT_THAT(equality("1 0\n0 1.5", "1 0\n0 2.5").observed.max_abs, Optional(1.0));
  EXPECT_EQ(equality("\"v1.2\"", "\"v1.3\"").verdict, Verdict::not_numeric);
  EXPECT_THAT(equality("2,5", "2,75").observed.max_abs, Optional(0.25)) << "a decimal comma";
  EXPECT_EQ(equality("2,500", "2,750").verdict, Verdict::not_numeric) << "thousands";
}

TEST(Gtest, KeepsTheWorstOfTooManyAssertions) {
  std::string failures = "first";
  for (int line = 1; line <= 600; ++line) {
    failures += fmt::format(
        "\nk.cc:{}: Failure\nExpected equality of these values:\n  a\n    Which is: {}\n  b\n    "
        "Which is: 1.5",
        line, line == 333 ? "nan" : "1.5000006");
  }
  const Report report = analysed(gtest_message(failures));
  EXPECT_EQ(finding_named(report, "Case").judgement().rule(), Rule::non_finite);
  EXPECT_EQ(finding_named(report, "Case").assessments.size(), 200);
}

TEST(Gmock, ReadsContainerAndDistanceMatchers) {
  EXPECT_EQ(
      outcome_of(
          gtest_message("Value of: v\nExpected: has 2 elements where\nelement #0 is equal to 1,\n"
                        "element #1 is equal to 3\n  Actual: { 1, 3.00000024 }, whose element #1 "
                        "doesn't match"))
          .code,
      "Pointwise(FloatNear(5e-7), expected)");
  EXPECT_EQ(
      outcome_of(gtest_message(
                     "Value of: x\nExpected: is <= 1e-07 away from 0.5\n"
                     "  Actual: 0.500000179 (of type float), which is 1.78814e-07 away from 0.5"))
          .code,
      "DistanceFrom(expected, Le(5e-7))");
}

TEST(Catch2, ReadsFullDigitsWrappedLinesAndVectors) {
  EXPECT_EQ(
      outcome_of(catch2_message("CHECK_THAT( x, WithinAbs(1.5, 1e-16) )",
                                "1.50000000000000067 is within 0.\n  0000000000000001 of 1.5"))
          .code,
      "WithinAbs(1.5, 1e-15)");
  EXPECT_EQ(outcome_of(catch2_message("CHECK_THAT( v, Approx(w).epsilon(1e-16).margin(1e-18) )",
                                      "{ 0.5, 1.50000000000000067 } is approx: { 0.5, 1.5 }"))
                .code,
            "Catch::Matchers::Approx(w).epsilon(1e-15).margin(1e-18)");
}

TEST(Boost, ALongDoubleThatWentThroughADoubleIsNoRounding) {
  const std::string log =
      "k.cc(4): error: in \"case\": difference{7e-17} between a{1.41421356237309514547} "
      "and b{1.41421356237309504876} exceeds 1e-19\n";
  EXPECT_EQ(outcome_of(log).dtype, Dtype::f80);
  EXPECT_NE(outcome_of(log).verdict, Verdict::rounding);
}

TEST(Pastes, ADoctestsArraysAndABareErrorAreRead) {
  EXPECT_THAT(outcome_of("Expected:\n    array([0.5, 1.25])\nGot:\n    array([0.5, 1.5])\n")
                  .observed.max_abs,
              Optional(0.25));
  EXPECT_THAT(outcome_of("Error: wrong results\n  y[1] != ref[1]: 2.5 != 2.25\n").observed.max_abs,
              Optional(0.25));
}

TEST(Pastes, NextestsOutputFailsWithoutItsStatusLine) {
  const Report report = analysed(
      "--- STDOUT:              geo tests::area ---\n\nrunning 1 test\ntest tests::area ... "
      "FAILED\n\n"
      "test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 3 filtered out; finished in "
      "0.01s\n");
  EXPECT_THAT(tests_in(report), ::testing::ElementsAre("tests::area in geo"));
}

TEST(Pastes, AnUnexpectedSuccessIsNamed) {
  const Report report = analysed(
      "u\n" + std::string(70, '=') + "\nUNEXPECTED SUCCESS: test_a (m.T.test_a)\n" +
      std::string(70, '-') + "\nRan 1 test in 0.000s\n\nFAILED (unexpected successes=1)\n");
  EXPECT_THAT(tests_in(report), ::testing::ElementsAre(HasSubstr("test_a")));
}

TEST(Ggml, TheWorstNodeDecides) {
  const std::string small = "Backend 1/2: CUDA0\n[ADD] NMSE = 0.000000120 > 0.000000100 ";
  const std::string end = "  MUL(type=f32,ne=[4,4,1,1]): FAIL\n";
  EXPECT_EQ(outcome_of(small + end).verdict, Verdict::unclear);
  EXPECT_EQ(outcome_of(small + "[MUL] NMSE = 0.700000000 > 0.000000100 " + end).verdict,
            Verdict::suspect);
  EXPECT_EQ(outcome_of(small + "[MUL] NaN at index 2 (CUDA0=nan CPU=0.5) " + end).verdict,
            Verdict::suspect);
  EXPECT_THAT(outcome_of("Backend 1/2: CUDA0\n[MUL] MAA = 0.000150000 > 0.000100000 " + end).code,
              HasSubstr("max_maa_err"));
}

TEST(Rust, ReadsLongFloatsInStrings) {
  const auto strings = [](std::string_view left, std::string_view right) {
    return outcome_of(cargo_message(fmt::format(
                          "assertion `left == right` failed\n  left: \"x: {}\"\n right: \"x: {}\"",
                          left, right)))
        .verdict;
  };
  EXPECT_EQ(strings("0.30000000000000004", "0.3"), Verdict::rounding);
  EXPECT_EQ(strings("1.2", "1.3"), Verdict::not_numeric);
}

TEST(Cubecl, ScalesByTheSizeOfANegativeValue) {
  EXPECT_EQ(
      outcome_of(cargo_message("Values differ more than epsilon: actual=-400.0006, expected=-400, "
                               "difference=0.00061035156, epsilon=0.000001",
                               "binary::case"))
          .code,
      "2.0 * epsilon");
}

TEST(Pandas, AnExactCheckIsSwitchedOffWithoutItsDefaults) {
  EXPECT_EQ(
      of_pytest("AssertionError: Series are different\n\nSeries values are different (50.0 %)\n"
                "[index]: [0, 1]\n[left]:  [1.0, 3.0000000000000004]\n[right]: [1.0, 3.0]",
                "assert_series_equal(a, b, check_exact=True)")
          .code,
      "assert_series_equal(a, b, check_exact=False, rtol=2e-16, atol=0)");
}

TEST(Pandas, ReadsAFirstDifferenceBeyondTheLists) {
  const Outcome outcome = of_pytest(
      "AssertionError: Series are different\n\nSeries values are different (0.5 %)\n"
      "[left]:  [1.5, 2.5, ...]\n[right]: [1.5, 2.5, ...]\n"
      "At positional index 150, first diff: 4.0001 != 4.0",
      "assert_series_equal(a, b)");
  EXPECT_THAT(outcome.observed.max_abs, Optional(DoubleNear(1e-4, 1e-9)));
}

TEST(PytestApprox, ReadsComplexValues) {
  const Outcome outcome = of_pytest(
      "assert (3+4.00001j) == (3+4j) ± 5.0e-06 ∠ ±180°\n\n  comparison failed\n"
      "  Obtained: (3+4.00001j)\n  Expected: (3+4j) ± 5.0e-06 ∠ ±180°",
      "assert z == approx(3 + 4j)");
  EXPECT_EQ(outcome.code, "assert z == approx(3 + 4j, rel=5e-6)");
}

TEST(Numpy, ASeriesIndexIsNoValue) {
  const Outcome outcome = of_pytest(
      "AssertionError: \nArrays are not almost equal to 13 decimals\n"
      " ACTUAL: array([2.25+0.j, 4.5 +0.j])\n DESIRED: 0    2.25\n1    4.50\ndtype: float64",
      "assert_almost_equal(roots, table['root'], 13)");
  EXPECT_EQ(outcome.verdict, Verdict::unclear);
  EXPECT_EQ(outcome.observed.max_abs, std::nullopt);
}

TEST(Numpy, ADictIsNotGivenToAllclose) {
  EXPECT_EQ(of_pytest("AssertionError: \nItems are not equal:\nkey='w'\n\n ACTUAL: "
                      "0.30000000000000004\n DESIRED: 0.3",
                      "assert_equal(got, {'w': 0.3})")
                .code,
            "np.testing.assert_allclose(actual, expected, rtol=5e-16)");
}

Outcome of_jax(std::string_view call, double rtol, double actual, double expected) {
  return of_pytest(
      fmt::format("AssertionError: \nNot equal to tolerance rtol={0}, atol={0}\n\nMismatched "
                  "elements: 1 / 2 (50%)\n"
                  "Mismatch at index:\n [1]: {1} (ACTUAL), {2} (DESIRED)\n"
                  " ACTUAL: array([1.25, {1:.6f}], dtype=float32)\n DESIRED: array([1.25, "
                  "{2:.6f}], dtype=float32)",
                  rtol, actual, expected),
      std::string(call) + "\njax/_src/test_util.py:9: in assertAllClose\n    check(a, b)");
}

TEST(Jax, SeesThroughWidenedBf16) {
  EXPECT_EQ(of_jax("self.assertAllClose(a, b)", 1e-2, 1.7265625, 1.6953125).dtype, Dtype::bf16);
  EXPECT_EQ(of_jax("self.assertAllClose(a, b)", 1e-2, 1.7301000356674194, 1.6953125).dtype,
            Dtype::f32);
}

TEST(Jax, ATableOfTolerancesKeepsItsOtherEntries) {
  const auto code = [](std::string_view table) {
    return of_jax(fmt::format("self.assertAllClose(a, b, rtol={})", table), 1e-6,
                  1.7000100612640381, 1.7000000476837158)
        .code;
  };
  EXPECT_THAT(code("{np.float16: 0.1, np.float32: 1e-6}"),
              HasSubstr("{np.float16: 0.1, np.float32: 1e-5}"));
  EXPECT_THAT(code("{np.float16: 0.1}"), HasSubstr("{jnp.float32: 1e-5, np.float16: 0.1}"));
}

}  // namespace
}  // namespace nearmiss
