#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "numeric/dtype.hpp"
#include "support/names.hpp"

namespace nearmiss {

/// How a rule joins its absolute and its relative allowance.
enum class Combine : uint8_t { sum, max };

/// What a rule multiplies rtol by.
enum class Scale : uint8_t { expected, larger, smaller, sum, larger_plus_one };

template <>
struct EnumNames<Combine> {
  static constexpr auto kAll = std::to_array<std::string_view>({"sum", "max"});
};
template <>
struct EnumNames<Scale> {
  static constexpr auto kAll =
      std::to_array<std::string_view>({"expected", "larger", "smaller", "sum", "larger_plus_one"});
};

/// When an assertion accepts two values.
struct PassRule {
  Combine combine = Combine::sum;
  Scale scale = Scale::expected;
  bool strict = false;      ///< A difference equal to the allowance fails.
  bool in_double = false;   ///< The operands are widened first; else the rule runs in their type.
  double digit_factor = 0;  ///< A count of digits allows this times 10^-digits.

  bool operator==(const PassRule&) const = default;
};

/// The knobs of an assertion. One that the log does not show, or that does not exist, is empty.
struct Tolerance {
  std::optional<double> atol;
  std::optional<double> rtol;
  std::optional<int> digits;
  std::optional<double> ulps;

  bool operator==(const Tolerance&) const = default;
};

inline constexpr Tolerance kExact{.atol = 0, .rtol = 0};

/// Two values that were compared.
struct Pair {
  double actual = 0;
  double expected = 0;
  double slack = 0;  ///< Printing may have hidden this much of their difference.
  /// This pair's own allowance, where the test computes one per element.
  std::optional<double> allowed;
  /// `expected` is then a modulus, and `actual` is as far from it as the two values are apart.
  bool is_complex = false;

  double gap() const;
  double largest_gap() const { return gap() + slack; }
  bool is_finite() const;
  bool operator==(const Pair&) const = default;
};

double scale_of(const Pair& pair, Scale scale);

/// The difference as a share of the rule's scale; infinite where that is zero.
double relative_gap(const Pair& pair, Scale scale);

/// The largest difference that the rule accepts at this scale, in exact arithmetic.
double allowance(const PassRule& rule, const Tolerance& tolerance, double scale);

/// Replays the rule, rounding each step to `dtype` unless the rule widens its operands.
bool passes(const PassRule& rule, const Tolerance& tolerance, const Pair& pair, Dtype dtype);

}  // namespace nearmiss
