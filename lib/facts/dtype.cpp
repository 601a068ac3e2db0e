#include "facts/dtype.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "facts/named_dtype.hpp"
#include "facts/precision.hpp"

namespace nearmiss {
namespace {

bool needs_digits(double value, int count) {
  return parse_number(fmt::format("{:.{}g}", value, count - 1)) != value;
}

/// What the printed mismatches say of their own format. Round numbers are exact in every one.
struct ValueFormat {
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
    if (is_round(single) || !needs_digits(value, 5)) return;
    narrow.insert(single);
    // A sum of money has as few digits in a double.
    const bool has_few_decimals =
        !is_widened && parse_number(fmt::format("{:.3f}", value)) == value;
    if (!fills_f32(single) || !needs_digits(value, 7) || has_few_decimals) return;
    ++singles;
    has_own_f32_digits = has_own_f32_digits || !is_widened;
  }
};

std::optional<ValueFormat> format_of(const Comparison& comparison, bool prints_own_digits) {
  ValueFormat format;
  for (const Pair& pair : comparison.mismatches) {
    if (!pair.is_finite() || pair.slack > 2 * ulp(scale_of(pair, Scale::larger), Dtype::f32))
      return std::nullopt;
    if (pair.is_complex) continue;
    format.add(pair.actual, prints_own_digits);
    format.add(pair.expected, prints_own_digits);
  }
  return format;
}

/// A bug must not choose its own dtype: an f64 that leaked through f32 prints like an f32. So both
/// sides have to fit a narrow format, and the test must be one that it could pass.
std::optional<Dtype> narrow_format_of(const ValueFormat& format, const Comparison& comparison) {
  if (!format.all_fit_f32) return std::nullopt;
  if (format.singles > 0) {
    // Against a round number, one side alone shows the format.
    const bool is_shown = format.singles > 1 || format.has_own_f32_digits ||
                          asked_accuracy(comparison) >= epsilon(Dtype::f32);
    return is_shown && !is_too_coarse_for(comparison, Dtype::f32) ? std::optional(Dtype::f32)
                                                                  : std::nullopt;
  }
  for (const Dtype dtype : {Dtype::bf16, Dtype::f16}) {
    const auto fits = [&](double value) { return is_exact_in(value, dtype); };
    if (format.narrow.size() >= 2 && std::ranges::all_of(format.narrow, fits) &&
        !is_too_coarse_for(comparison, dtype))
      return dtype;
  }
  return std::nullopt;
}

std::optional<Dtype> dtype_in_values(const Comparison& comparison, bool prints_own_digits) {
  const ValueFormat format = format_of(comparison, prints_own_digits).value_or(ValueFormat{});
  if (const auto narrow = narrow_format_of(format, comparison)) return narrow;
  // Where types can mix, an f32 result may well be compared with a reference in f64.
  if (format.singles > 0 && !prints_own_digits) return std::nullopt;
  // Some frameworks print a value and its distance from the other, whose sum has many digits.
  if (format.has_double)
    return is_in_steps_of(comparison, Dtype::f32) ? std::nullopt : std::optional(Dtype::f64);
  return comparison.dtype_source == DtypeSource::values ? comparison.dtype : std::nullopt;
}

/// The dtype that the names give, unless the comparison contradicts it: a test named `half_step`
/// that prints 17 digits is taken for f64. Of several dtypes, the narrowest counts only if the
/// tolerance allows for it.
std::optional<InferredDtype> credible(const std::optional<NamedDtype>& named,
                                      const Comparison& comparison, bool shows_doubles) {
  if (!named) return std::nullopt;
  const bool allows_narrowest =
      asked_accuracy(comparison) && !is_too_coarse_for(comparison, named->narrowest);
  const Dtype dtype = allows_narrowest ? named->narrowest : named->finest;
  // Results are often widened only to be compared, so doubles alone do not contradict a plain
  // `fp16`.
  const bool needs_doubles =
      asked_at_own_size(comparison).value_or(1) < epsilon(Dtype::f32) * kLeastAskedEpsilons;
  const bool is_contradicted = shows_doubles && (named->is_everyday_word || needs_doubles);
  if (is_contradicted && epsilon(dtype) > epsilon(Dtype::f64)) return std::nullopt;
  return InferredDtype{dtype, named->source, named->is_everyday_word};
}

/// An everyday word is believed where the values say the same.
std::optional<InferredDtype> checked(InferredDtype word, const std::optional<Dtype>& in_values) {
  word.is_a_guess = !in_values || real_part(word.dtype) != real_part(*in_values);
  if (word.is_a_guess && in_values) return InferredDtype{*in_values, DtypeSource::values};
  return word;
}

std::optional<InferredDtype> dtype_of(const Comparison& comparison, const NamedDtypes& named,
                                      bool prints_own_digits) {
  const auto printed_as = [&](DtypeSource source) -> std::optional<InferredDtype> {
    if (!comparison.dtype || comparison.dtype_source != source) return std::nullopt;
    return InferredDtype{*comparison.dtype, source};
  };
  const auto operands = printed_as(DtypeSource::operands);
  const std::optional<Dtype> in_values = dtype_in_values(comparison, prints_own_digits);
  const bool shows_doubles =
      real_part(operands ? operands->dtype : in_values.value_or(Dtype::f32)) == Dtype::f64;

  const auto declared = credible(named.declared, comparison, shows_doubles);
  // A body that runs for several dtypes cannot have one configured for it.
  if (declared && (!named.is_parameter || declared->source == DtypeSource::option)) return declared;
  const auto word = credible(named.of_test, comparison, shows_doubles);
  const auto of_test = word && !word->is_a_guess ? word : std::nullopt;
  // numpy has no bf16 or f8, and prints them widened.
  const bool was_widened = operands && of_test &&
                           epsilon(of_test->dtype) > epsilon(operands->dtype) &&
                           (shows_doubles || epsilon(of_test->dtype) > epsilon(Dtype::f16));
  if (operands && !was_widened) return operands;
  if (of_test || comparison.integers) return of_test;
  if (const auto by_default = printed_as(DtypeSource::default_tolerance)) return by_default;
  const auto of_file = credible(named.of_file, comparison, shows_doubles);
  if (of_file && !of_file->is_a_guess) return of_file;
  if (word || of_file) return checked(word ? *word : *of_file, in_values);
  if (!in_values) return std::nullopt;
  return InferredDtype{*in_values, DtypeSource::values};
}

}  // namespace

Dtypes infer_dtypes(const Failure& failure, const Run& run, const Policy& policy) {
  const NamedDtypes named = named_dtypes(failure, "", run, policy);
  if (failure.comparisons.empty()) {
    const bool is_for_all = named.declared && (!named.is_parameter || run.dtype);
    for (const auto& word :
         {is_for_all ? named.declared : std::nullopt, named.of_test, named.of_file}) {
      if (word && !word->is_everyday_word) return {InferredDtype{word->narrowest, word->source}};
    }
  }
  Dtypes dtypes;
  for (const Comparison& comparison : failure.comparisons) {
    const auto own = dtype_of(
        comparison,
        comparison.subtest.empty() ? named : named_dtypes(failure, comparison.subtest, run, policy),
        failure.prints_own_digits);
    dtypes.of_comparisons.push_back(own);
    if (!own || own->is_a_guess) continue;
    if (!dtypes.of_test || epsilon(own->dtype) < epsilon(dtypes.of_test->dtype))
      dtypes.of_test = own;
  }
  if (named.declared && dtypes.of_test &&
      real_part(dtypes.of_test->dtype) != real_part(named.declared->narrowest))
    dtypes.overruled = {named.declared->narrowest, named.declared->source};
  // Round numbers show no dtype, and take that of the test's other comparisons if they can.
  for (size_t i = 0; dtypes.of_test && i < failure.comparisons.size(); ++i) {
    const Comparison& comparison = failure.comparisons[i];
    if (!dtypes.of_comparisons[i] && comparison.subtest.empty() &&
        !is_too_coarse_for(comparison, dtypes.of_test->dtype))
      dtypes.of_comparisons[i] = dtypes.of_test;
  }
  return dtypes;
}

}  // namespace nearmiss
