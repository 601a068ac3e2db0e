#include "facts/margins.hpp"

#include <utility>

namespace nearmiss {

bool is_a_residual(const Margin& margin) {
  return margin.error > margin.size / 2 || margin.size == 0 || margin.is_all_noise;
}

double allowed_by(const Tolerance& tolerance, const RecordedAssertion& assertion,
                  const Margin& margin) {
  const double in_ulps =
      tolerance.ulps.value_or(0) * epsilon(assertion.dtype.value_or(Dtype::f64)) * margin.size;
  return allowance(assertion.rule, tolerance, margin.size) + in_ulps;
}

Comparison comparison_from_margin(const RecordedAssertion& assertion, const Margin& margin) {
  Comparison comparison{
      .family = assertion.family,
      .rule = assertion.rule,
      .metric = margin.size == 0 && margin.error > 0 ? Metric::bound : Metric::elements,
      .tolerance = tolerance_of(assertion, margin),
      .max_abs = Printed{margin.error},
      .maxima_coincide = margin.total == 1,
      .total = margin.total,
      .dtype = assertion.dtype,
      .frames = assertion.frames};
  comparison.call = std::exchange(comparison.frames.back().source, {});
  if (const Tolerance& own = comparison.tolerance; own.digits && own.atol)
    comparison.rule.digit_factor = *own.atol * power_of_ten(*own.digits);
  if (is_a_residual(margin)) return comparison;
  comparison.magnitudes = {margin.size};
  const double relative = margin.total == 1 ? margin.error / margin.size : margin.relative;
  if (relative > 0) comparison.max_rel = Printed{relative};
  return comparison;
}

}  // namespace nearmiss
