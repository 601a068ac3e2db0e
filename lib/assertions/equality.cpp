#include "assertions/equality.hpp"

#include <algorithm>

#include "assertions/families/all.hpp"
#include "support/text.hpp"

namespace nearmiss {
namespace {

/// In a string, a short number with a point may as well be a version, a price or a time of day.
bool differ_in_long_floats_alone(const Values& first, const Values& second) {
  constexpr int kFewestDigits = 7;
  return std::ranges::equal(first.numbers, second.numbers,
                            [](const auto& a, const auto& b) {
                              return a.real == b.real ||
                                     (is_float_literal(a.real) && is_float_literal(b.real) &&
                                      std::max(significant_digits(a.real),
                                               significant_digits(b.real)) >= kFewestDigits);
                            }) &&
         !contains_any(first.skeleton, {"#:#", "#T#"});
}

}  // namespace

std::optional<Comparison> compare_exactly(std::string_view actual, std::string_view expected,
                                          std::string_view family, Digits digits) {
  const bool is_string = actual.find_first_of("\"'") < actual.find_first_of("([{");
  const Values first = parse_values(actual);
  const Values second = parse_values(expected);
  const size_t shared = std::min(first.skeleton.size(), second.skeleton.size());
  const bool same_shape = first.is_complete && second.is_complete
                              ? first.skeleton == second.skeleton
                              : first.skeleton.compare(0, shared, second.skeleton, 0, shared) == 0;
  if (!same_shape || first.numbers.empty() || second.numbers.empty()) return std::nullopt;

  if (is_string && !differ_in_long_floats_alone(first, second)) return std::nullopt;

  Comparison comparison{.family = std::string(is_string ? kInHouse : family),
                        .tolerance = kExact,
                        .hides_more = is_string};
  comparison.integers = !first.has_floats && !second.has_floats;
  if (comparison.integers) {
    constexpr size_t kLongestShape = 5;
    const bool is_array = first.skeleton.find_first_not_of("[],#") == kNotFound;
    if (!is_array || (first.numbers.size() <= kLongestShape && !first.skeleton.starts_with("[["))) {
      return std::nullopt;
    }
  } else {
    // In a record, a count that differs is no matter of rounding.
    for (size_t i = 0; i < std::min(first.numbers.size(), second.numbers.size()); ++i) {
      const std::string_view left = first.numbers[i].real;
      const std::string_view right = second.numbers[i].real;
      if (left != right && !is_float_literal(left) && !is_float_literal(right) &&
          digits.kind == Digits::Kind::shortest) {
        return std::nullopt;
      }
    }
  }
  add_operands(comparison, actual, expected, digits);
  // Lists that print alike in full differ by less than their digits show.
  if (comparison.mismatches.empty() && first.is_complete && second.is_complete) {
    comparison.mismatches.swap(comparison.samples);
    comparison.lists_all = true;
    if (digits.kind == Digits::Kind::shortest) comparison.mismatches.clear();
  }
  return comparison;
}

std::optional<Comparison> compare_streamed(std::string_view actual, std::string_view expected) {
  if (actual.starts_with('{') && contains(actual, "\"")) return std::nullopt;
  // Pointwise takes only a flat container of numbers.
  const bool is_flat = actual.starts_with('{') &&
                       parse_values(actual).skeleton.find_first_not_of("#,}", 1) == kNotFound;
  return compare_exactly(actual, expected, is_flat ? "gmock.container_equal" : kInHouse,
                         Digits::of_stream(actual, expected));
}

std::optional<Comparison> compare_floats_exactly(std::string_view actual, std::string_view expected,
                                                 std::string_view family) {
  auto comparison = compare_exactly(actual, expected, family);
  if (comparison && (comparison->integers || comparison->mismatches.empty())) return std::nullopt;
  return comparison;
}

std::optional<Comparison> compare_scalars(const Scalar& actual, const Scalar& expected,
                                          std::string_view family) {
  if (!actual.is_float && !expected.is_float) return std::nullopt;
  Comparison comparison{.family = std::string(family), .tolerance = kExact, .dtype = actual.dtype};
  add_only_pair(comparison, pair_of(actual, expected));
  return comparison;
}

}  // namespace nearmiss
