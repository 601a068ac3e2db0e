#include <cmath>

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "numeric/pass_rule.hpp"
#include "numeric/printed.hpp"

namespace nearmiss {
namespace {

TEST(Dtype, RoundsToNearestEven) {
  EXPECT_EQ(round_to(2049, Dtype::f16), 2048);
  EXPECT_EQ(round_to(2051, Dtype::f16), 2052);
  EXPECT_EQ(round_to(257, Dtype::bf16), 256);
  EXPECT_EQ(round_to(1e-7, Dtype::f16), std::ldexp(1.0, -23));
  EXPECT_EQ(round_to(2e-8, Dtype::f16), 0);
  EXPECT_TRUE(std::isinf(round_to(65520, Dtype::f16)));
}

RC_GTEST_PROP(Dtype, RoundsLikeTheHardware, ()) {
  const double value =
      std::ldexp(static_cast<double>(*rc::gen::arbitrary<int64_t>()), *rc::gen::inRange(-220, 60));
  RC_ASSERT(round_to(value, Dtype::f32) == static_cast<double>(static_cast<float>(value)));
}

TEST(Dtype, KnowsWhereASumStalls) {
  EXPECT_EQ(stall_point(Dtype::f16), 2048);
  EXPECT_EQ(stall_point(Dtype::bf16), 256);
  EXPECT_EQ(stall_point(Dtype::c64), 16777216);
  EXPECT_EQ(odd_significand(0.00634765625), 13U);
}

TEST(Printed, ReadsEachLanguagesLiterals) {
  EXPECT_EQ(parse_number("+1.25e3"), 1250);
  EXPECT_EQ(parse_number("0.000_001"), 1e-6);
  EXPECT_EQ(parse_number("1e-3f"), 1e-3);
  EXPECT_EQ(parse_number("1e-5_f32"), 1e-5);
  EXPECT_EQ(parse_number("1e-07."), 1e-7);
  EXPECT_EQ(parse_number("5.e-324"), 5e-324);
  EXPECT_EQ(parse_number("-inf"), -HUGE_VAL);
}

TEST(Printed, DamagedNumbersAreUnknown) {
  for (const char* text : {"", "***.5e-***0", "1.5e-***", "0.06…", "0.0012...", "1e-", "tol"}) {
    EXPECT_EQ(parse_number(text), std::nullopt) << text;
  }
}

TEST(Printed, ANumberIsAnInterval) {
  EXPECT_DOUBLE_EQ(parse_rounded("+3.12e-2")->slack, 5e-5);
  EXPECT_DOUBLE_EQ(parse_rounded("0.0001")->slack, 5e-5);
  EXPECT_DOUBLE_EQ(parse_significant("1.5", 6)->slack, 5e-6);
}

TEST(Printed, RoundsUpToTidyFigures) {
  EXPECT_EQ(round_up_tidy(2.1e-3), 5e-3);
  EXPECT_EQ(round_up_tidy(2e-3), 2e-3);
  EXPECT_EQ(round_up_tidy(5.4e-3), 1e-2);
  EXPECT_EQ(format_literal(1.3e-6), "1.3e-6");
  EXPECT_EQ(format_literal(2), "2.0");
}

RC_GTEST_PROP(Printed, ALiteralReadsBackExactly, ()) {
  const double value = std::ldexp(*rc::gen::inRange(1, 1 << 30), *rc::gen::inRange(-300, 300));
  RC_ASSERT(parse_number(format_literal(value)) == value);
}

TEST(PassRule, AddsOrTakesTheLarger) {
  const Pair pair{1.15, 1};
  EXPECT_TRUE(passes({.combine = Combine::sum}, {0.1, 0.1}, pair, Dtype::f64));
  EXPECT_FALSE(passes({.combine = Combine::max}, {0.1, 0.1}, pair, Dtype::f64));
}

TEST(PassRule, AStrictRuleFailsAtEquality) {
  EXPECT_TRUE(passes({}, {0.5}, {1.5, 1}, Dtype::f64));
  EXPECT_FALSE(passes({.strict = true}, {0.5}, {1.5, 1}, Dtype::f64));
}

TEST(PassRule, RunsInTheOperandsType) {
  const Pair pair{1.0078125, 1};
  EXPECT_TRUE(passes({}, {0.0078}, pair, Dtype::bf16));
  EXPECT_FALSE(passes({.in_double = true}, {0.0078}, pair, Dtype::bf16));
}

}  // namespace
}  // namespace nearmiss
