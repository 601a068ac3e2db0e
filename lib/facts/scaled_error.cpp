#include "facts/scaled_error.hpp"

#include <algorithm>
#include <cmath>

#include "facts/measure.hpp"
#include "numeric/maximum.hpp"

namespace nearmiss {
namespace {

/// An atol takes over from rtol below the size atol / rtol. Authors put that under their data, and
/// not by more than this.
constexpr double kLowestCrossover = 1e-6;
/// What cancellation may leave of values of order 1 in f32.
constexpr double kLargestResidue = 1e-4;
/// Within this many times atol, a test can hardly tell a value from 0.
constexpr double kAboutZero = 5;
/// A test that asks for this much less than a value does not take it for a residue.
constexpr double kResidueOverAtol = 100;
/// The smallest of N values around zero is about 1/N of their size, and seldom this much less.
constexpr double kSmallestByChance = 10;
constexpr double kMost = 0.5;

/// The size of the data by the strict and by the lenient reading; 0 holds each element to its own.
struct DataSize {
  double strict = 0;
  double lenient = 0;
  ScaleBasis scale_basis = ScaleBasis::shown;
  bool is_noise = false;
};

/// The smaller side of each pair, because the wrong side can hold anything. Sorted.
std::vector<double> printed_magnitudes(const Comparison& comparison) {
  std::vector<double> sizes = comparison.magnitudes;
  for (const auto* pairs : {&comparison.mismatches, &comparison.samples}) {
    for (const Pair& pair : *pairs) {
      const double size = scale_of(pair, Scale::smaller);
      if (pair.is_finite() && size > 0) sizes.push_back(size);
    }
  }
  std::ranges::sort(sizes);
  return sizes;
}

/// One side is 0 throughout. Either the other is a residual, or a result has been lost.
DataSize sizes_against_zero(const Comparison& comparison, double expected) {
  const double atol = comparison.tolerance.atol.value_or(0);
  if (expected > 0 && expected < kTiny) return {};
  // Tests also name the 0 first, and then the "expected" value is all but 0 itself.
  const bool is_exact = atol == 0 && comparison.tolerance.rtol.value_or(0) == 0;
  const bool is_residue =
      expected <= kLargestResidue && (is_exact || expected <= kResidueOverAtol * atol);
  return {is_residue || expected <= kAboutZero * atol ? 1.0 : 0.0, 1, ScaleBasis::residual};
}

DataSize sizes_unseen(const Comparison& comparison, const Measurement& measured, bool op_is_a_sum) {
  if (!measured.absolute) return {};
  const Tolerance& tolerance = comparison.tolerance;
  const bool has_ratio = measured.relative > 0 && std::isfinite(*measured.relative);
  // The element with the largest error is at least this large.
  const double least = has_ratio ? *measured.absolute / *measured.relative : 1;
  if (has_ratio && measured.is_scalar)
    return measured.relative == 1 ? sizes_against_zero(comparison, least) : DataSize{least, least};
  if (least < kTiny) return {};
  if (has_ratio && tolerance.atol > 0 &&
      *tolerance.atol < tolerance.rtol.value_or(0) * kLowestCrossover)
    return {0, 1, ScaleBasis::unit};
  // Results near zero show that terms of both signs were added.
  DataSize sizes{1, 1, ScaleBasis::unit};
  if (op_is_a_sum && least < 1) sizes = {kAssumedSum, kAssumedSum, ScaleBasis::sum};
  // If most elements fail, the small ones among them are no exceptions, and bound the data's size.
  if (has_ratio && comparison.total && measured.mismatched_share > kMost) {
    sizes.strict =
        std::min(sizes.strict, kSmallestByChance * least * static_cast<double>(*comparison.total));
    if (measured.has_explicit_zero_atol) sizes.lenient = sizes.strict;
  }
  return sizes;
}

DataSize sizes_of(const Comparison& comparison, const Measurement& measured, bool op_is_a_sum) {
  if (const std::vector<double> sizes = printed_magnitudes(comparison); !sizes.empty()) {
    // Values that the test itself takes for about 0 are noise, and the data may be of any size.
    const bool is_noise = sizes.back() + measured.absolute.value_or(0) <=
                          kAboutZero * comparison.tolerance.atol.value_or(0);
    return {measured.scale.value_or(sizes.back()), sizes.back(), ScaleBasis::shown, is_noise};
  }
  if (comparison.tolerance.atol > 0 && comparison.tolerance.atol < kTiny) return {};
  std::optional<double> expected;
  for (const auto* pairs : {&comparison.mismatches, &comparison.samples}) {
    for (const Pair& pair : *pairs) {
      if (pair.gap() > 0) update_max(expected, std::abs(pair.expected));
    }
  }
  return expected ? sizes_against_zero(comparison, *expected)
                  : sizes_unseen(comparison, measured, op_is_a_sum);
}

/// The data's size, unless this value is so far below it that it can only be meant as it stands.
double size_for(double value, double size) {
  return value != 0 && std::abs(value) < size * kTiny ? 0 : size;
}

/// `gap` against the data's size, or against the element's own where that is larger.
double share_of(double gap, const Pair& pair, double size, Dtype dtype) {
  return gap / std::max({size, scale_of(pair, Scale::larger), smallest_normal(dtype)});
}

/// The same for the printed maxima.
double share_of_maxima(const Measurement& measured, Metric metric, double size, Dtype dtype) {
  const double relative = measured.relative.value_or(HUGE_VAL);
  if (!measured.absolute) return relative;
  // Against 0, all of a value is error.
  if (size == 0 && std::isinf(relative)) return 1;
  const double gap = metric == Metric::squared ? std::sqrt(*measured.absolute) : *measured.absolute;
  return std::min(relative, gap / std::max(size, smallest_normal(dtype)));
}

}  // namespace

std::optional<double> typical_magnitude(const Comparison& comparison) {
  const std::vector<double> sizes = printed_magnitudes(comparison);
  const bool is_one_value = sizes.empty() || sizes.front() == sizes.back();
  if (is_one_value && (sizes.size() < 3 || comparison.samples.empty())) return std::nullopt;
  // The upper quartile, so that neither many small elements nor one huge one set it.
  return sizes[(3 * sizes.size() - 1) / 4];
}

std::optional<ScaledError> scaled_error(const Comparison& comparison, const Measurement& measured,
                                        bool op_is_a_sum) {
  const Dtype dtype = measured.precision.dtype;
  if (!measured.absolute && !measured.relative) {
    if (!comparison.max_ulps) return std::nullopt;
    // Near zero, any count of ULPs may be a small error.
    return ScaledError{.strict = *comparison.max_ulps * epsilon(dtype)};
  }
  const std::vector<Pair> differing = differing_pairs(comparison);
  DataSize sizes = sizes_of(comparison, measured, op_is_a_sum);
  const double typical = sizes.strict;
  if (measured.has_explicit_zero_atol) sizes.strict = 0;
  if (sizes.lenient == 0 && !measured.relative && differing.empty()) return std::nullopt;

  ScaledError error{
      .scale_basis = sizes.scale_basis, .typical_size = typical, .largest_size = sizes.lenient};
  const bool has_maxima = (comparison.max_abs || comparison.max_rel) && !comparison.lists_all;
  for (const Pair& pair : differing) {
    // Beside maxima, what the rounding of printed digits adds to a gap is known not to be there.
    const double gap = has_maxima ? pair.gap() - pair.slack : std::max(pair.gap(), pair.slack);
    error.strict =
        std::max(error.strict, share_of(gap, pair, size_for(pair.expected, sizes.strict), dtype));
    error.lenient =
        std::max(error.lenient, share_of(pair.gap() - pair.slack, pair, sizes.lenient, dtype));
  }
  if (has_maxima) {
    const double own = measured.absolute.value_or(0) / measured.relative.value_or(HUGE_VAL);
    error.strict = std::max(error.strict, share_of_maxima(measured, comparison.metric,
                                                          size_for(own, sizes.strict), dtype));
    error.lenient =
        std::max(error.lenient, share_of_maxima(measured, comparison.metric, sizes.lenient, dtype));
  }
  if (sizes.is_noise) error.lenient = 0;
  // If most elements fail, a typical one is off by more than rtol, whatever its size.
  if (measured.mismatched_share > kMost && measured.relative < 1 && measured.relative)
    error.strict =
        std::max(error.strict, std::min(comparison.tolerance.rtol.value_or(0), *measured.relative));
  return error;
}

}  // namespace nearmiss
