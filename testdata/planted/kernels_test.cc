// Kernels that VARIANT makes add in another order, or gives one small mistake each.

#include <cmath>
#include <cstdlib>
#include <string>

#include <gtest/gtest.h>

bool is(const std::string& variant) {
  const char* chosen = std::getenv("VARIANT");
  return chosen != nullptr && variant == chosen;
}

template <class Term>
double total(int count, Term term) {
  double plain = 0;
  long double wide = 0;
  for (int i = 1; i <= count; ++i) {
    plain += term(i);
    wide += term(i);
  }
  return is("reordered") ? plain : static_cast<double>(wide);
}

double circle_area(int slices) {
  const double pi = is("bugs") ? 3.1416 : std::acos(-1.0);
  return total(slices, [&](int) { return pi / slices; });
}

double geometric_series(double ratio) {
  return total(is("bugs") ? 1500 : 9000, [&](int i) { return std::pow(ratio, i - 1); });
}

double distance(int steps, double step) {
  const double sum = total(steps, [&](int) { return step; });
  return is("bugs") ? static_cast<float>(sum) : sum;
}

double degrees(double radians) {
  return radians * (is("near miss") ? 57.2958 : 180 / std::acos(-1.0));
}

TEST(Kernels, circle_area) {
  EXPECT_NEAR(circle_area(1000), 3.141592653589793, 1e-15);
}
TEST(Kernels, geometric_series) {
  EXPECT_NEAR(geometric_series(0.99), 1 / (1 - 0.99), 3e-14);
}
TEST(Kernels, distance) {
  EXPECT_NEAR(distance(777, 0.1), 77.7, 3e-14);
}
TEST(Kernels, degrees) {
  EXPECT_NEAR(degrees(0.7), 40.10704565915762, 1e-5);
}
