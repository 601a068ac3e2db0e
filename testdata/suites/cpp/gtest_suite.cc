#include <cmath>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

using testing::ElementsAre;
using testing::FloatNear;
using testing::Pointwise;

const std::vector<float> kWant{0.3F, 1.7F, 22.9F};
const std::vector<float> kGot{0.3F, 1.700003F, 22.90005F};

TEST(Cases, rounding_near_loop) {
  for (size_t i = 0; i < kGot.size(); ++i) EXPECT_NEAR(kGot[i], kWant[i], 1e-6);
}
TEST(Cases, rounding_near_expression) {
  for (size_t i = 0; i < kGot.size(); ++i) EXPECT_NEAR(kGot[i], kWant[i], 1e-6 * kWant[i]);
}
TEST(Cases, rounding_near_too_small) {
  EXPECT_NEAR(1.0e18 + 256, 1.0e18, 1e-3);
}
TEST(Cases, rounding_float_eq) {
  EXPECT_FLOAT_EQ(kGot[1], kWant[1]);
}
TEST(Cases, rounding_double_eq) {
  EXPECT_DOUBLE_EQ(std::sqrt(2.0) + 1e-14, std::sqrt(2.0));
}
TEST(Cases, rounding_less) {
  const double error = 3.5e-7;
  EXPECT_LE(error, 1e-7);
}
TEST(Cases, rounding_matcher) {
  EXPECT_THAT(kGot[1], FloatNear(kWant[1], 1e-6F));
}
TEST(Cases, rounding_pointwise) {
  EXPECT_THAT(kGot, Pointwise(FloatNear(1e-6F), kWant));
}
TEST(Cases, rounding_elements) {
  EXPECT_THAT(kGot, ElementsAre(FloatNear(0.3F, 1e-6F), FloatNear(1.7F, 1e-6F), testing::_));
}
TEST(Cases, unclear_silent) {
  EXPECT_TRUE(std::abs(kGot[1] - kWant[1]) < 1e-6);
}
TEST(Cases, bug_nan) {
  EXPECT_NEAR(std::sqrt(-kWant[0]), 0.5, 1e-6);
}
TEST(Cases, other_size) {
  EXPECT_EQ(kGot.size(), 4U);
}
TEST(Cases, other_timing) {
  const double elapsed = 0.0031;
  EXPECT_LT(elapsed, 0.001);
}
TEST(Cases, passes) {
  EXPECT_EQ(kGot.size(), 3U);
}
