#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cfloat>
#include <vector>

#include "support.hpp"

namespace {

using ::testing::DoubleNear;
using ::testing::FloatEq;
using ::testing::Pointwise;

#define OWN_LIMIT 2e-16
constexpr double kShared = 2e-16;

TEST(Definitions, Macro) { EXPECT_NEAR(Rounded(0.7), 0.7, OWN_LIMIT); }

TEST(Definitions, Shared) { EXPECT_NEAR(Rounded(0.7), 0.7, kShared); }

TEST(Definitions, SharedGuard) {
  EXPECT_NEAR(Guarded(0.7, 5e-16), 0.7, kShared);
}

TEST(Definitions, Header) { EXPECT_NEAR(Rounded(0.7), 0.7, kInHeader); }

TEST(Definitions, Epsilons) {
  const double limit{2 * DBL_EPSILON};
  EXPECT_NEAR(Rounded(0.7), 0.7, limit);
}

TEST(Definitions, LocalThatHasPassed) {
  const float limit = 1e-7f;
  EXPECT_NEAR(Rounded(0.7f), 0.7f, limit);
  EXPECT_NEAR(0.7f, 0.7f, limit);
}

class Fixture : public ::testing::Test {
 protected:
  void Check(double actual, double expected, double limit = 2e-16) {
    EXPECT_NEAR(actual, expected, limit);
  }

  static constexpr double kLimit = 2e-16;
};

TEST_F(Fixture, Member) { EXPECT_NEAR(Rounded(0.7), 0.7, kLimit); }

TEST_F(Fixture, Default) { Check(Rounded(0.7), 0.7); }

TEST_F(Fixture, SecondOfTwoCalls) {
  Check(0.3, 0.3, 3e-16);
  Check(Rounded(0.7), 0.7, 3e-16);
}

TEST_F(Fixture, Guard) { Check(Guarded(0.7, 5e-16), 0.7); }

template <class T>
class Typed : public ::testing::Test {
 protected:
  static T Result() {
    return sizeof(T) == 4 ? Rounded(T(0.7)) : Guarded(T(0.7), 1e-14);
  }
};
using Floats = ::testing::Types<float, double>;
TYPED_TEST_SUITE(Typed, Floats);

TYPED_TEST(Typed, OneLiteral) {
  EXPECT_NEAR(TestFixture::Result(), TypeParam(0.7), 1e-15);
}

TYPED_TEST(Typed, Branch) {
  const double limit = std::is_same_v<TypeParam, double> ? 1e-15 : 1e-7;
  EXPECT_NEAR(TestFixture::Result(), TypeParam(0.7), limit);
}

TEST(Assertions, Bound) {
  const double error = std::abs(Rounded(0.7) - 0.7);
  EXPECT_LT(error, 2e-16) << "at " << 0.7;
}

TEST(Assertions, Equal) {
  const double the_value_that_is_expected = 0.7;
  ASSERT_DOUBLE_EQ(Rounded(the_value_that_is_expected),
                   the_value_that_is_expected);
}

TEST(Assertions, Matcher) { EXPECT_THAT(Rounded(0.7), DoubleNear(0.7, 2e-16)); }

TEST(Assertions, ExactMatcher) {
  EXPECT_THAT(Rounded(0.7f, 60), FloatEq(0.7f));
}

TEST(Assertions, Pointwise) {
  const std::vector<double> expected{0.3, 0.7};
  const std::vector<double> actual{0.3, 0.7 + 3e-13};
  EXPECT_THAT(actual, Pointwise(DoubleNear(1e-13), expected));
}

TEST(Assertions, DirectiveDeclined) {
  EXPECT_NEAR(Rounded(0.7), 0.7,
#ifdef __APPLE__
              1e-15
#else
              2e-16
#endif
  );
}

class Values : public ::testing::TestWithParam<float> {};

TEST_P(Values, ExactDeclined) {
  EXPECT_FLOAT_EQ(GetParam() > 1 ? Rounded(GetParam()) : GetParam(),
                  GetParam());
}
INSTANTIATE_TEST_SUITE_P(Sizes, Values, ::testing::Values(1e-6f, 7.7f));

struct Row {
  int steps;
  double limit;
};

class Rows : public ::testing::TestWithParam<Row> {};

TEST_P(Rows, OwnLimits) {
  const Row& row = GetParam();
  const double actual = row.steps > 0 ? Rounded(0.7) : Guarded(0.7, 2e-3);
  EXPECT_NEAR(actual, 0.7, row.limit);
}
INSTANTIATE_TEST_SUITE_P(Two, Rows,
                         ::testing::Values(Row{6, 2e-16}, Row{0, 1e-3}));

TEST(Definitions, Lambda) {
  const auto check = [](double actual, double limit) {
    EXPECT_NEAR(actual, 0.7, limit);
  };
  check(0.7, 1e-3);
  check(Rounded(0.7), 2e-16);
}

constexpr double kInMacro = 2e-16;
#define EXPECT_CLOSE(a, b) EXPECT_NEAR(a, b, kInMacro)

TEST(Definitions, BesideAMacro1) { EXPECT_NEAR(Rounded(0.7), 0.7, kInMacro); }

TEST(Definitions, MacroGuard) { EXPECT_CLOSE(Guarded(0.7, 5e-16), 0.7); }

template <class T>
void CheckIn(T actual) {
  EXPECT_NEAR(actual, T(0.7), 1e-15);
}

TEST(Templates, Float32) { CheckIn<float>(Rounded(0.7f)); }

TEST(Templates, DoubleGuard) { CheckIn<double>(Guarded(0.7, 1e-14)); }

TEST(Assertions, EqualInALoop) {
  for (const double value : {1e-9, 0.7}) {
    EXPECT_DOUBLE_EQ(value > 0.1 ? Rounded(value) : value, value);
  }
}

class SharedRows : public ::testing::TestWithParam<double> {};

TEST_P(SharedRows, Fails) { EXPECT_NEAR(Rounded(0.7), 0.7, GetParam()); }

TEST_P(SharedRows, Guard) { EXPECT_NEAR(Guarded(0.7, 5e-16), 0.7, GetParam()); }
INSTANTIATE_TEST_SUITE_P(One, SharedRows, ::testing::Values(2e-16));

TEST(Definitions, LambdaOnOneLine) {
  auto check = [](double x, double limit) { EXPECT_NEAR(x, 0.7, limit); };
  check(Rounded(0.7), 2e-16);
}

TEST(Definitions, LambdaAsAnOperand) {
  EXPECT_NEAR([](double x) { return Rounded(x); }(0.7), 0.7, 2e-16);
}

TYPED_TEST(Typed, BranchOnAnAlias) {
  using Real = TypeParam;
  const double limit = std::is_same_v<Real, float> ? 1e-7 : 1e-15;
  EXPECT_NEAR(TestFixture::Result(), Real(0.7), limit);
}

}  // namespace
