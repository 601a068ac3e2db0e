#include "facts/measure.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "assertions/spelling.hpp"
#include "facts/precision.hpp"
#include "facts/scaled_error.hpp"
#include "facts/times_over.hpp"
#include "numeric/maximum.hpp"
#include "support/lists.hpp"

namespace nearmiss {
namespace {

void observe(const Comparison& comparison, Measurement& result) {
  Observed& observed = result.observed;
  observed.mismatched = comparison.mismatched;
  observed.total = comparison.total;
  observed.ulps = comparison.max_ulps;
  for (const Pair& pair : comparison.mismatches) {
    update_max(result.absolute, pair.gap() == 0 ? pair.slack : pair.gap());
    if (pair.gap() == 0) continue;
    update_max(observed.max_abs, pair.gap());
    update_max(observed.max_rel, relative_gap(pair, comparison.rule.scale));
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
  // The elements that are shown say nothing of a larger error among those that are not.
  const auto is_the_largest = [&](const Pair& pair) {
    return !(2 * pair.largest_gap() < comparison.max_abs.value_or(Printed{}).value);
  };
  if (!comparison.mismatches.empty() && std::ranges::none_of(comparison.mismatches, is_the_largest))
    return std::nullopt;
  std::optional<double> worst;
  const bool from_samples = comparison.mismatches.empty() && comparison.metric == Metric::bound;
  for (const Pair& pair : from_samples ? comparison.samples : comparison.mismatches) {
    const double size = scale_of(pair, Scale::larger);
    if (size > 0) update_max(worst, (pair.gap() == 0 ? pair.slack : pair.gap()) / size);
  }
  return worst;
}

/// Near zero a ULP shrinks to nothing, so elements far below the data's scale count at that scale.
std::optional<double> error_in_ulps(const Comparison& comparison, const Measurement& result,
                                    Dtype dtype) {
  constexpr double kFarBelow = 8;
  std::optional<double> worst;
  if (comparison.max_abs && !comparison.lists_all) {
    if (comparison.maxima_coincide && result.relative > 0 && result.relative < 1) {
      worst = comparison.max_abs->value / ulp(comparison.max_abs->value / *result.relative, dtype);
    } else if (result.scale && result.error && result.error->strict > 0) {
      worst =
          comparison.max_abs->value / ulp(comparison.max_abs->value / result.error->strict, dtype);
    }
  } else {
    for (const Pair& pair : comparison.mismatches) {
      const double size = scale_of(pair, Scale::larger);
      const double scale = result.scale.value_or(0);
      if (pair.gap() > 0 && (scale > 0 || scale_of(pair, Scale::smaller) > 0)) {
        // Shortest digits can lie closer together than the values that they stand for.
        const double stored =
            std::abs(round_to(pair.actual, dtype) - round_to(pair.expected, dtype));
        update_max(worst, std::clamp(stored, pair.gap(), pair.largest_gap()) /
                              ulp(size * kFarBelow < scale ? scale : size, dtype));
      }
    }
  }
  if (!worst || !std::isfinite(*worst)) return std::nullopt;
  return *worst < 1 ? worst : std::round(*worst);
}

/// An atol of 0, or next to it, that someone wrote, beside an rtol. Where 0 is the default, only
/// the source tells.
bool has_explicit_zero_atol(const Comparison& comparison, const Syntax& syntax) {
  if (comparison.tolerance.atol.value_or(1) >= kTiny || !(comparison.tolerance.rtol > 0))
    return false;
  const std::vector<double>& defaults = syntax.atol.defaults;
  if (!defaults.empty() && !has_item(defaults, 0.0)) return true;
  return std::ranges::any_of(find_calls(comparison.call, syntax), [&](const EchoedCall& call) {
    return parse_number(knob_value(call, syntax.atol)).value_or(1) < kTiny;
  });
}

}  // namespace

std::vector<Pair> differing_pairs(const Comparison& comparison) {
  std::vector<Pair> pairs = comparison.mismatches;
  if (!comparison.max_abs && !comparison.max_rel) return pairs;
  for (const Pair& pair : comparison.samples) {
    const bool both_nan = std::isnan(pair.actual) && std::isnan(pair.expected);
    // A printed maximum outranks elements that may have been paired wrongly.
    const bool beyond_maximum =
        comparison.max_abs && pair.gap() - pair.slack > 2 * comparison.max_abs->upper();
    if (!both_nan && !beyond_maximum && !(pair.gap() <= pair.slack)) pairs.push_back(pair);
  }
  return pairs;
}

std::string describe_pair(const Pair& pair) {
  if (pair.is_complex)
    return fmt::format("A difference of {} at a modulus of {}", format_brief(pair.gap()),
                       format_brief(pair.expected));
  return fmt::format("{} against {}", format_value(pair.actual), format_value(pair.expected));
}

Measurement measure(const Comparison& comparison, const Syntax& syntax,
                    const std::optional<InferredDtype>& dtype, OpKind op, bool op_is_a_sum) {
  Measurement result{.precision = precision_of(comparison, dtype, op),
                     .has_explicit_zero_atol = has_explicit_zero_atol(comparison, syntax)};
  observe(comparison, result);
  result.relative = relative_error(comparison);
  result.mismatched_share = comparison.mismatched_share;
  if (comparison.mismatched && comparison.total > 0) {
    result.mismatched_share =
        static_cast<double>(*comparison.mismatched) / static_cast<double>(*comparison.total);
  }
  const size_t shown = comparison.mismatches.size() + comparison.samples.size();
  result.is_scalar = comparison.total
                         ? comparison.total == 1
                         : !comparison.mismatched && (shown == 1 || comparison.maxima_coincide);
  result.scale = typical_magnitude(comparison);
  result.error = scaled_error(comparison, result, op_is_a_sum);
  result.over = times_over(comparison, syntax, result.precision.dtype);
  result.explains_failure = explains_failure(comparison, syntax, result.precision.dtype);
  if (dtype && !dtype->is_a_guess && !result.observed.ulps && !comparison.integers)
    result.observed.ulps = error_in_ulps(comparison, result, dtype->dtype);
  return result;
}

}  // namespace nearmiss
