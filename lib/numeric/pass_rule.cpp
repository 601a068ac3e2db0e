#include "numeric/pass_rule.hpp"

#include <algorithm>
#include <cmath>

namespace nearmiss {

double Pair::gap() const {
  return actual == expected ? 0 : std::abs(actual - expected);
}

bool Pair::is_finite() const {
  return std::isfinite(actual) && std::isfinite(expected);
}

double scale_of(const Pair& pair, Scale scale) {
  const double actual = std::abs(pair.actual);
  const double expected = std::abs(pair.expected);
  switch (scale) {
    case Scale::larger:
      return std::max(actual, expected);
    case Scale::smaller:
      return std::min(actual, expected);
    case Scale::sum:
      return std::abs(pair.actual + pair.expected);
    case Scale::larger_plus_one:
      return std::max(actual, expected) + 1;
    case Scale::expected:
      break;
  }
  return expected;
}

double relative_gap(const Pair& pair, Scale scale) {
  return pair.gap() == 0 ? 0 : pair.gap() / scale_of(pair, scale);
}

double allowance(const PassRule& rule, const Tolerance& tolerance, double scale) {
  const double absolute = tolerance.atol.value_or(0);
  const double relative = tolerance.rtol.value_or(0) * scale;
  return rule.combine == Combine::sum ? absolute + relative : std::max(absolute, relative);
}

bool passes(const PassRule& rule, const Tolerance& tolerance, const Pair& pair, Dtype dtype) {
  if (!pair.is_finite()) return false;
  const auto rounded = [&](double value) {
    return rule.in_double ? value : round_to(value, dtype);
  };
  const double gap = rounded(pair.largest_gap());
  const double scale = rounded(std::max(0.0, scale_of(pair, rule.scale) - pair.slack));
  const double absolute = rounded(tolerance.atol.value_or(0));
  const double rtol = rounded(tolerance.rtol.value_or(0));
  const double relative = rtol == 0 ? 0 : rounded(rtol * scale);
  const double allowed =
      rule.combine == Combine::sum ? rounded(absolute + relative) : std::max(absolute, relative);
  return gap == 0 || (rule.strict ? gap < allowed : gap <= allowed);
}

}  // namespace nearmiss
