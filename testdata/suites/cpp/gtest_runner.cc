// The ways in which GoogleTest names and reports a test.

#include <cstdio>
#include <cstdlib>

#include <gtest/gtest.h>

template <class T>
class Typed : public testing::Test {};
using Types = testing::Types<float, double>;
TYPED_TEST_SUITE(Typed, Types);

TYPED_TEST(Typed, Sum) {
  EXPECT_NEAR(TypeParam(0.1) + TypeParam(0.7), 0.8, 1e-12);
}

class Sized : public testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(Small, Sized, testing::Values(1, 3));

TEST_P(Sized, Mean) {
  std::printf("output without a line feed");
  EXPECT_NEAR(1 + GetParam() * 1e-9, 1.0, 2e-9);
}

TEST(Repeated, FailsOnce) {
  static int runs = 0;
  EXPECT_NE(++runs, 2);
}

TEST(Process, Aborts) {
  std::fflush(stdout);
  std::abort();
}
