#include "advice/too_loose.hpp"

#include <algorithm>
#include <cmath>

#include "advice/replay.hpp"
#include "verdict/limits.hpp"

namespace nearmiss {
namespace {

/// Whether a printed element that is checked today, and passes, could then be 0.
bool blinds_a_passing_element(double atol, const Demand& demand) {
  const Comparison& comparison = *demand.comparison;
  const Measurement& measured = *demand.measured;
  // Where results cancel, what is left of one can happen to be the same on both sides.
  const double residue = demand.near_zero ? kFewRoundings * epsilon(measured.precision.dtype) *
                                                measured.error->largest_size
                                          : 0;
  const double unchecked = std::max(residue, comparison.tolerance.atol.value_or(0));
  const auto is_a_mismatch = [&](const Pair& sample) {
    return std::ranges::any_of(comparison.mismatches, [&](const Pair& pair) {
      return std::abs(pair.expected - sample.expected) <= sample.slack;
    });
  };
  return std::ranges::any_of(comparison.samples, [&](const Pair& sample) {
    const double size = std::abs(sample.expected);
    const bool has_passed = comparison.lists_all ? !is_a_mismatch(sample) : sample.gap() == 0;
    return size > unchecked && size <= atol && has_passed;
  });
}

}  // namespace

// An rtol of 1 accepts a zero for any value, and so does an atol as large as the data.
bool switches_check_off(const Plan& plan, const Demand& demand) {
  const Comparison& comparison = *demand.comparison;
  const Measurement& measured = *demand.measured;
  const Tolerance planned = planned_tolerance(plan, comparison);
  if (planned.rtol >= 1 || (planned.digits && *planned.digits < 1)) return true;
  if (planned.ulps.value_or(0) * epsilon(measured.precision.dtype) >= 1) return true;
  // Such an rtol is mostly an atol.
  if (rule_of(plan, comparison).scale == Scale::larger_plus_one && plan.move == Move::rtol)
    return std::ranges::any_of(comparison.mismatches, [&](const Pair& pair) {
      return pair.expected != 0 && planned.rtol >= std::abs(pair.expected);
    });
  if (plan.move == Move::rtol || !measured.absolute) return false;
  if (blinds_a_passing_element(planned.atol.value_or(0), demand)) return true;
  double size = measured.error->typical_size;
  // The element with the largest error is at least this large.
  if (comparison.max_rel) size = std::max(size, *measured.absolute / comparison.max_rel->value);
  return planned.atol >= size;
}

}  // namespace nearmiss
