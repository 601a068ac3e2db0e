#include "facts/times_over.hpp"

#include <algorithm>
#include <cmath>

#include "numeric/maximum.hpp"

namespace nearmiss {
namespace {

/// Which of the values that a printed figure stands for.
enum class End : uint8_t { middle, upper };

double figure_of(const Printed& printed, End end) {
  return end == End::upper || printed.value == 0 ? printed.upper() : printed.value;
}

double gap_of(const Pair& pair, End end) {
  return figure_of({pair.gap(), pair.slack}, end);
}

std::optional<double> over_in_ulps(const Comparison& comparison, Dtype dtype, End end) {
  std::optional<double> ulps = comparison.max_ulps;
  for (const Pair& pair : comparison.mismatches) {
    if (!comparison.max_ulps)
      update_max(ulps, gap_of(pair, end) / ulp(scale_of(pair, Scale::smaller), dtype));
  }
  return ulps ? std::optional(*ulps / *comparison.tolerance.ulps) : std::nullopt;
}

/// For an element that has both maxima.
std::optional<double> over_by_maxima(const Comparison& comparison, End end) {
  const double atol = comparison.tolerance.atol.value_or(0);
  const double rtol = comparison.tolerance.rtol.value_or(0);
  const double by_abs = comparison.max_abs ? atol / figure_of(*comparison.max_abs, end) : 0;
  double by_rel = comparison.max_rel ? rtol / figure_of(*comparison.max_rel, end) : 0;
  // If rtol covers the printed maximum, the mismatches are among the elements that it leaves out.
  if (comparison.rel_is_partial && by_rel >= 1) by_rel = 0;
  const double covered =
      comparison.rule.combine == Combine::sum ? by_abs + by_rel : std::max(by_abs, by_rel);
  const bool has_both = comparison.max_abs && comparison.max_rel && comparison.tolerance.atol;
  return covered > 0 || has_both ? std::optional(1 / covered) : std::nullopt;
}

std::optional<double> over_at(const Comparison& comparison, const Syntax& syntax, Dtype dtype,
                              End end) {
  const Tolerance& tolerance = comparison.tolerance;
  if (tolerance.ulps) return over_in_ulps(comparison, dtype, end);
  if (tolerance.atol.value_or(0) == 0 && tolerance.rtol.value_or(0) == 0) {
    const bool has_knob = syntax.atol || syntax.rtol || syntax.digits || syntax.ulps;
    const bool is_exact = !has_knob || (tolerance.atol && (tolerance.rtol || !syntax.rtol));
    return is_exact ? std::optional(HUGE_VAL) : std::nullopt;
  }
  std::optional<double> worst;
  for (const Pair& pair : comparison.ruled_pairs()) {
    const double scale = scale_of(pair, comparison.rule.scale);
    update_max(worst, gap_of(pair, end) /
                          pair.allowed.value_or(allowance(comparison.rule, tolerance, scale)));
  }
  if (!worst || !comparison.lists_all) update_max(worst, over_by_maxima(comparison, end));
  return worst;
}

}  // namespace

std::optional<double> times_over(const Comparison& comparison, const Syntax& syntax, Dtype dtype) {
  return over_at(comparison, syntax, dtype, End::middle);
}

bool explains_failure(const Comparison& comparison, const Syntax& syntax, Dtype dtype) {
  // Tolerances are printed with as few as two digits, and the rule rounds in the dtype.
  const double leeway = 1.05 + 4 * epsilon(compared_in(dtype));
  return !(over_at(comparison, syntax, dtype, End::upper).value_or(1) * leeway < 1);
}

}  // namespace nearmiss
