#include "facts/measure.hpp"

#include <algorithm>
#include <cmath>

#include "numeric/maximum.hpp"

namespace nearmiss {
namespace {

/// The upper quartile, so that neither many zeros nor one huge element set it. It is taken from the
/// smaller side of each pair, because the wrong side can hold anything.
std::optional<double> typical_magnitude(const Comparison& comparison) {
  std::vector<double> sizes;
  for (const auto* pairs : {&comparison.mismatches, &comparison.samples}) {
    for (const Pair& pair : *pairs) {
      const double size = scale_of(pair, Scale::smaller);
      if (pair.is_finite() && size > 0) sizes.push_back(size);
    }
  }
  std::ranges::sort(sizes);
  const bool is_one_value = sizes.empty() || sizes.front() == sizes.back();
  if (is_one_value && (sizes.size() < 3 || comparison.samples.empty())) return std::nullopt;
  return sizes[(3 * sizes.size() - 1) / 4];
}

void observe(const Comparison& comparison, Measurement& result) {
  Observed& observed = result.observed;
  observed.mismatched = comparison.mismatched;
  observed.total = comparison.total;
  observed.ulps = comparison.max_ulps;
  for (const Pair& pair : comparison.mismatches) {
    raise(result.absolute, pair.gap() == 0 ? pair.slack : pair.gap());
    if (pair.gap() == 0) continue;
    raise(observed.max_abs, pair.gap());
    raise(observed.max_rel, relative_gap(pair, comparison.rule.scale));
  }
  if (comparison.max_abs) result.absolute = observed.max_abs = comparison.max_abs->value;
  if (comparison.max_rel) observed.max_rel = comparison.max_rel->value;
  if (result.absolute == 0 && comparison.max_abs) result.absolute = comparison.max_abs->slack;
}

std::optional<double> relative_error(const Comparison& comparison) {
  if (comparison.max_rel && !comparison.lists_all) {
    const double printed = comparison.max_rel->value;
    // If rtol covers the printed maximum, the mismatches are among the elements that it leaves out.
    if (comparison.rel_is_partial && printed <= comparison.tolerance.rtol) return std::nullopt;
    return comparison.metric == Metric::squared ? std::sqrt(printed) : printed;
  }
  std::optional<double> worst;
  const bool from_samples = comparison.mismatches.empty() && comparison.metric == Metric::bound;
  for (const Pair& pair : from_samples ? comparison.samples : comparison.mismatches) {
    const double size = scale_of(pair, Scale::larger);
    if (size > 0) raise(worst, (pair.gap() == 0 ? pair.slack : pair.gap()) / size);
  }
  return worst;
}

std::optional<double> error_at_scale(const Comparison& comparison, const Measurement& result) {
  if (!result.scale || !result.absolute) return std::nullopt;
  std::optional<double> worst;
  for (const Pair& pair : result.differing) {
    raise(worst,
          (pair.gap() - pair.slack) / std::max(*result.scale, scale_of(pair, Scale::larger)));
  }
  if (!comparison.max_abs || comparison.lists_all) return worst;
  // The element with the largest error is at least this large.
  const double least_size = result.relative > 0 ? *result.absolute / *result.relative : 0;
  raise(worst, *result.absolute / std::max(*result.scale, least_size));
  return worst;
}

std::optional<double> times_allowed(const Comparison& comparison) {
  const Tolerance& tolerance = comparison.tolerance;
  if (tolerance.atol.value_or(0) == 0 && tolerance.rtol.value_or(0) == 0) return std::nullopt;
  std::optional<double> worst;
  for (const Pair& pair : comparison.mismatches) {
    const double scale = scale_of(pair, comparison.rule.scale);
    raise(worst, pair.gap() / pair.allowed.value_or(allowance(comparison.rule, tolerance, scale)));
  }
  if (worst && (comparison.lists_all || !(comparison.max_abs || comparison.max_rel))) return worst;
  const double by_abs =
      comparison.max_abs ? tolerance.atol.value_or(0) / comparison.max_abs->value : 0;
  const double by_rel =
      comparison.max_rel ? tolerance.rtol.value_or(0) / comparison.max_rel->value : 0;
  const double covered =
      comparison.rule.combine == Combine::sum ? by_abs + by_rel : std::max(by_abs, by_rel);
  return covered > 0 ? std::optional(1 / covered) : std::nullopt;
}

/// Near zero a ULP shrinks to nothing, so elements far below the data's scale count at that scale.
std::optional<double> error_in_ulps(const Comparison& comparison, const Measurement& result,
                                    Dtype dtype) {
  constexpr double kFarBelow = 8;
  std::optional<double> worst;
  if (comparison.max_abs && !comparison.lists_all) {
    if (comparison.maxima_coincide && result.relative > 0 && result.relative < 1) {
      worst = comparison.max_abs->value / ulp(comparison.max_abs->value / *result.relative, dtype);
    } else if (result.at_scale > 0) {
      worst = comparison.max_abs->value / ulp(comparison.max_abs->value / *result.at_scale, dtype);
    }
  } else {
    for (const Pair& pair : comparison.mismatches) {
      const double size = scale_of(pair, Scale::larger);
      const double scale = result.scale.value_or(0);
      if (pair.gap() > 0 && (scale > 0 || scale_of(pair, Scale::smaller) > 0)) {
        raise(worst, pair.gap() / ulp(size * kFarBelow < scale ? scale : size, dtype));
      }
    }
  }
  if (!worst || !std::isfinite(*worst)) return std::nullopt;
  return *worst < 1 ? worst : std::round(*worst);
}

}  // namespace

Measurement measure(const Comparison& comparison, std::optional<Dtype> dtype) {
  Measurement result{.differing = comparison.mismatches};
  for (const Pair& pair : comparison.samples) {
    const bool both_nan = std::isnan(pair.actual) && std::isnan(pair.expected);
    // A printed maximum outranks elements that may have been paired wrongly.
    const bool beyond_maximum =
        comparison.max_abs && pair.gap() - pair.slack > 2 * comparison.max_abs->upper();
    if (!both_nan && !beyond_maximum && !(pair.gap() <= pair.slack) &&
        (comparison.max_abs || comparison.max_rel)) {
      result.differing.push_back(pair);
    }
  }
  observe(comparison, result);
  result.relative = relative_error(comparison);
  result.scale = typical_magnitude(comparison);
  result.at_scale = error_at_scale(comparison, result);
  result.times_allowed = times_allowed(comparison);
  result.mismatched_share = comparison.mismatched_share;
  if (comparison.mismatched && comparison.total > 0) {
    result.mismatched_share =
        static_cast<double>(*comparison.mismatched) / static_cast<double>(*comparison.total);
  }
  const size_t shown = comparison.mismatches.size() + comparison.samples.size();
  result.is_scalar =
      comparison.total ? comparison.total == 1 : shown == 1 && !comparison.mismatched;
  if (dtype && !result.observed.ulps && !comparison.integers) {
    result.observed.ulps = error_in_ulps(comparison, result, *dtype);
  }
  return result;
}

}  // namespace nearmiss
