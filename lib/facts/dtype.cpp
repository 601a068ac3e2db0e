#include "facts/dtype.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/core.h>

#include "facts/named_dtype.hpp"
#include "facts/precision.hpp"

namespace nearmiss {
namespace {

bool needs_digits(double value, int count) {
  return parse_number(fmt::format("{:.{}g}", value, count - 1)) != value;
}

/// What the printed mismatches say of their own format. Round numbers are exact in every one.
struct Digest {
  bool has_double = false;  ///< Some value has more digits than an f32.
  bool all_fit_f32 = true;
  bool has_own_f32_digits = false;
  size_t singles = 0;       ///< Values with most of an f32's bits.
  std::set<double> narrow;  ///< Those that fit f32, and are not round.

  void add(double value, bool prints_own_digits) {
    const bool is_widened = is_exact_in(value, Dtype::f32);
    if (!is_widened && !(prints_own_digits && is_shortest_f32(value))) {
      all_fit_f32 = false;
      has_double = has_double || needs_digits(value, 11);
      return;
    }
    const double single = round_to(value, Dtype::f32);
    if (single == std::floor(single) || odd_significand(single) < 64) return;
    narrow.insert(single);
    if (!fills_f32(single) || !needs_digits(value, 7)) return;
    ++singles;
    has_own_f32_digits = has_own_f32_digits || !is_widened;
  }
};

std::optional<Digest> digest_of(const Comparison& comparison, bool prints_own_digits) {
  Digest digest;
  for (const Pair& pair : comparison.mismatches) {
    if (!pair.is_finite() || pair.slack > 2 * ulp(scale_of(pair, Scale::larger), Dtype::f32))
      return std::nullopt;
    digest.add(pair.actual, prints_own_digits);
    digest.add(pair.expected, prints_own_digits);
  }
  return digest;
}

/// A bug must not choose its own dtype: an f64 that leaked through f32 prints like an f32. So both
/// sides have to fit a narrow format, and the test must be one that it could pass.
std::optional<Dtype> narrow_format_of(const Digest& digest, const Comparison& comparison) {
  if (!digest.all_fit_f32) return std::nullopt;
  if (digest.singles > 0) {
    // Against a round number, one side alone shows the format.
    const bool is_shown = digest.singles > 1 || digest.has_own_f32_digits ||
                          asked_accuracy(comparison) >= epsilon(Dtype::f32);
    return is_shown && !is_too_coarse_for(comparison, Dtype::f32) ? std::optional(Dtype::f32)
                                                                  : std::nullopt;
  }
  for (const Dtype dtype : {Dtype::bf16, Dtype::f16}) {
    const auto fits = [&](double value) { return is_exact_in(value, dtype); };
    if (digest.narrow.size() >= 2 && std::ranges::all_of(digest.narrow, fits) &&
        !is_too_coarse_for(comparison, dtype))
      return dtype;
  }
  return std::nullopt;
}

std::optional<Dtype> dtype_in_values(const Comparison& comparison, bool prints_own_digits) {
  const Digest digest = digest_of(comparison, prints_own_digits).value_or(Digest{});
  if (const auto narrow = narrow_format_of(digest, comparison)) return narrow;
  // Where types can mix, an f32 result may well be compared with a reference in f64.
  if (digest.singles > 0 && !prints_own_digits) return std::nullopt;
  // Some frameworks print a value and its distance from the other, whose sum has many digits.
  if (digest.has_double)
    return is_in_steps_of_f32(comparison) ? std::nullopt : std::optional(Dtype::f64);
  return comparison.dtype_source == DtypeSource::values ? comparison.dtype : std::nullopt;
}

/// Results are often widened only to be compared, and numpy has no bf16 or f8 at all.
bool was_widened(const Comparison& comparison, Dtype operands, Dtype named) {
  if (epsilon(named) <= epsilon(operands)) return false;
  if (real_part(operands) != Dtype::f64) return epsilon(named) > epsilon(Dtype::f16);
  return !is_too_coarse_for(comparison, Dtype::f32);
}

std::optional<InferredDtype> dtype_of(const Comparison& comparison, const NamedDtypes& named,
                                      bool prints_own_digits) {
  if (named.declared) return InferredDtype{*named.declared, DtypeSource::configuration};
  const std::optional<Dtype>& printed = comparison.dtype;
  if (printed && comparison.dtype_source == DtypeSource::operands &&
      !(named.of_test && was_widened(comparison, *printed, named.of_test->dtype))) {
    return InferredDtype{*printed, DtypeSource::operands};
  }
  if (named.of_test || comparison.integers) return named.of_test;
  if (printed && comparison.dtype_source == DtypeSource::default_tolerance)
    return InferredDtype{*printed, DtypeSource::default_tolerance};
  if (named.of_file) return InferredDtype{*named.of_file, DtypeSource::name};
  const std::optional<Dtype> in_values = dtype_in_values(comparison, prints_own_digits);
  if (!in_values) return std::nullopt;
  return InferredDtype{*in_values, DtypeSource::values};
}

}  // namespace

Dtypes infer_dtypes(const Failure& failure, const Policy& policy) {
  const NamedDtypes named = named_dtypes(failure, policy);
  if (failure.comparisons.empty()) return {dtype_of({}, named, false)};
  Dtypes dtypes;
  for (const Comparison& comparison : failure.comparisons) {
    const auto own = dtype_of(comparison, named, failure.prints_own_digits);
    dtypes.of_comparisons.push_back(own);
    if (own && (!dtypes.of_test || epsilon(own->dtype) < epsilon(dtypes.of_test->dtype)))
      dtypes.of_test = own;
  }
  return dtypes;
}

}  // namespace nearmiss
