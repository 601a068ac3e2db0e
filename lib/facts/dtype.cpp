#include "facts/dtype.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>

#include <fmt/core.h>

#include "assertions/values.hpp"
#include "facts/words.hpp"
#include "numeric/dtype_names.hpp"

namespace nearmiss {
namespace {

using Words = std::vector<std::string>;

void keep_narrowest(std::optional<Dtype>& narrowest, std::optional<Dtype> next) {
  if (next && (!narrowest || epsilon(*next) > epsilon(*narrowest))) narrowest = next;
}

/// A word with its width in it: `fp16`, `f32x8`, `cudnnfp16`.
std::optional<Dtype> sized_word(std::string_view word) {
  if (word.find_first_of("0123456789") == kNotFound) return std::nullopt;
  if (const auto dtype = dtype_named(word.starts_with('f') ? before(word, "x") : word))
    return dtype;
  for (const std::string_view size : {"bf16", "fp16", "fp32", "fp64"}) {
    if (word.ends_with(size) || word.starts_with(size)) return dtype_named(size);
  }
  return std::nullopt;
}

/// "half", "double" and "float" are ordinary words too: double backward, round half even.
std::optional<Dtype> plain_word(const Words& words, size_t at, bool is_parameter) {
  const std::string_view word = words[at];
  const std::string_view next = at + 1 < words.size() ? words[at + 1] : std::string_view{};
  if (word == "single" && next == "precision") return Dtype::f32;
  if (word == "float" && !is_parameter && at > 0 && is_one_of(words[at - 1], {"to", "from"}))
    return {};
  if (starts_with_any(
          next, {"back", "grad", "free", "buffer", "even", "to", "up", "pixel", "normal", "cauchy",
                 "life", "plane", "space", "way", "well", "sided", "quant"})) {
    return std::nullopt;
  }
  return dtype_named(word);
}

std::optional<Dtype> dtype_in(std::string_view text, bool is_parameter, const Policy& policy) {
  const Words words = words_of(text);
  for (const auto& [phrase, dtype] : policy.dtype_aliases) {
    if (has_phrase(words, phrase)) return dtype;
  }
  std::optional<Dtype> found;
  for (const std::string& word : words) keep_narrowest(found, sized_word(word));
  if (found) return found;
  for (size_t i = 0; i < words.size(); ++i)
    keep_narrowest(found, plain_word(words, i, is_parameter));
  if (found && has_phrase(words, "complex") && !has_phrase(words, "non_complex")) {
    if (found == Dtype::f32) return Dtype::c64;
    if (found == Dtype::f64) return Dtype::c128;
  }
  return found;
}

std::optional<Dtype> dtype_in_name(const Failure& failure, const Policy& policy) {
  const TestId& name = failure.id;
  for (const std::string* parameters : {&failure.parameters, &name.parameters}) {
    if (const auto dtype = dtype_in(*parameters, true, policy)) return dtype;
  }
  if (const auto dtype = dtype_in(name.function, false, policy)) return dtype;
  for (const std::string_view scope : std::views::reverse(name.scopes)) {
    if (scope == "float") continue;  // as opposed to int, not to double
    if (const auto dtype = dtype_in(scope, false, policy)) return dtype;
    // Paddle keeps bf16 in uint16 arrays.
    const Words words = words_of(scope);
    if (has_phrase(words, "uint16") && has_phrase(words, "op")) return Dtype::bf16;
  }
  return dtype_in(failure.suite, false, policy);
}

std::optional<Dtype> dtype_in_arguments(const Failure& failure, const Policy& policy) {
  std::optional<Dtype> in_parameters;
  std::optional<Dtype> in_tensors;
  for (const Argument& argument : failure.arguments) {
    if (!contains(argument.name, "type") && !is_one_of(argument.name, {"dt", "precision"})) {
      if (!in_tensors) in_tensors = stated_dtype(argument.value);
      continue;
    }
    // Python's own float is a double.
    const auto dtype =
        argument.value == "<class 'float'>" ? Dtype::f64 : dtype_in(argument.value, true, policy);
    if (argument.name == "dtype" && dtype) return dtype;
    keep_narrowest(in_parameters, dtype);
  }
  return in_parameters ? in_parameters : in_tensors;
}

/// The value as an f32, if that is what it is. Rust alone prints an f32 with its own shortest
/// digits.
std::optional<double> as_f32(double value, bool has_own_digits) {
  if (is_exact_in(value, Dtype::f32) || (has_own_digits && is_shortest_f32(value))) {
    return round_to(value, Dtype::f32);
  }
  return std::nullopt;
}

bool needs_digits(double value, int count) {
  return parse_number(fmt::format("{:.{}g}", value, count - 1)) != value;
}

/// Whole and round numbers are exact in every type, and so show nothing.
bool is_telling(double value) {
  return odd_significand(value) >= 64 && value != std::floor(value);
}

std::optional<Dtype> dtype_in_values(const Comparison& comparison, bool has_own_digits) {
  std::set<double> narrow;
  bool has_double = false;
  bool has_single = false;
  for (const Pair& pair : comparison.mismatches) {
    if (!pair.is_finite() || pair.slack > 2 * ulp(scale_of(pair, Scale::larger), Dtype::f32))
      return {};
    for (const double value : {pair.actual, pair.expected}) {
      const auto single = as_f32(value, has_own_digits);
      has_double = has_double || (!single && needs_digits(value, 11));
      has_single = has_single || (single && odd_significand(*single) > 2048 &&
                                  needs_digits(value, 7) && *single != std::floor(*single));
      if (single && is_telling(*single)) narrow.insert(*single);
    }
  }
  if (has_double && has_own_digits) return Dtype::f64;
  // Elsewhere an f32 result may well be compared with a reference in f64.
  if (has_single) return Dtype::f32;
  for (const Dtype dtype : {Dtype::bf16, Dtype::f16}) {
    const auto fits = [&](double value) { return is_exact_in(value, dtype); };
    if (narrow.size() >= 2 && !has_double && std::ranges::all_of(narrow, fits)) return dtype;
  }
  return has_double && narrow.empty() ? std::optional(Dtype::f64) : std::nullopt;
}

std::optional<Dtype> stated_by(const Failure& failure, DtypeSource source) {
  std::optional<Dtype> found;
  for (const Comparison& comparison : failure.comparisons) {
    if (!found && comparison.dtype_source == source) found = comparison.dtype;
  }
  return found;
}

}  // namespace

std::optional<InferredDtype> infer_dtype(const Failure& failure, const Policy& policy) {
  const auto is_integers = [](const Comparison& comparison) { return comparison.integers; };
  std::optional<InferredDtype> named;
  if (const auto in_arguments = dtype_in_arguments(failure, policy)) {
    named = {*in_arguments, DtypeSource::arguments};
  } else if (const auto in_name = dtype_in_name(failure, policy)) {
    named = {*in_name, DtypeSource::name};
  }
  if (const auto operands = stated_by(failure, DtypeSource::operands)) {
    // numpy has no bf16 or f8, and results are often widened to f64, only to be compared.
    const bool widened = named && epsilon(named->dtype) > epsilon(*operands) &&
                         (*operands == Dtype::f64 || epsilon(named->dtype) > epsilon(Dtype::f16));
    if (!widened) return InferredDtype{*operands, DtypeSource::operands};
  }
  if (named || std::ranges::any_of(failure.comparisons, is_integers)) return named;
  if (const auto dtype = stated_by(failure, DtypeSource::default_tolerance)) {
    return InferredDtype{*dtype, DtypeSource::default_tolerance};
  }
  if (const auto dtype = dtype_in(file_name(failure.id.file), false, policy)) {
    return InferredDtype{*dtype, DtypeSource::name};
  }
  std::optional<Dtype> in_values;
  for (const Comparison& comparison : failure.comparisons)
    keep_narrowest(in_values, dtype_in_values(comparison, failure.prints_own_digits));
  if (!in_values) in_values = stated_by(failure, DtypeSource::values);
  if (!in_values) return std::nullopt;
  return InferredDtype{*in_values, DtypeSource::values};
}

bool looks_half_precision(const Comparison& comparison) {
  const auto is_half = [](double value) {
    return is_telling(value) && (is_exact_in(value, Dtype::f16) || is_exact_in(value, Dtype::bf16));
  };
  const auto has_half = [&](const Pair& pair) {
    return is_half(pair.actual) || is_half(pair.expected);
  };
  if (!comparison.mismatches.empty()) return std::ranges::all_of(comparison.mismatches, has_half);
  // A difference is a whole number of ULPs. In f32, one this large would have many more bits.
  return comparison.max_abs && comparison.max_rel && comparison.max_rel->value > 1e-3 &&
         comparison.max_abs->value > 1e-4 && odd_significand(comparison.max_abs->value) < 256;
}

}  // namespace nearmiss
