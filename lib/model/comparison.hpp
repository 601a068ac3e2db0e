#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "numeric/dtype.hpp"
#include "numeric/pass_rule.hpp"
#include "numeric/printed.hpp"
#include "support/names.hpp"

namespace nearmiss {

/// A place in the tested project's source, as the log spells it.
struct Frame {
  std::string file;
  uint64_t line = 0;
  std::string function;
  std::string source;  ///< The echoed statement. A comparison keeps it for its outer frames alone.

  bool operator==(const Frame&) const = default;
};

/// What the figures of a comparison describe.
enum class Metric : uint8_t {
  elements,  ///< Differences between two values or arrays.
  bound,     ///< One error figure that the test computed itself, such as a norm.
  squared,   ///< A squared error, such as MSE or NMSE.
};

/// Where a dtype was read from.
enum class DtypeSource : uint8_t {
  operands,
  arguments,
  name,
  default_tolerance,
  values,
  configuration,
  option,
  record
};

template <>
struct EnumNames<Metric> {
  static constexpr auto kAll = std::to_array<std::string_view>({"elements", "bound", "squared"});
};
template <>
struct EnumNames<DtypeSource> {
  static constexpr auto kAll =
      std::to_array<std::string_view>({"operands", "arguments", "name", "default_tolerance",
                                       "values", "configuration", "option", "record"});
};

/// One failed numeric assertion: what the log printed, and the rule that it was held to.
struct Comparison {
  std::string family;  ///< Names the call syntax in which a new tolerance is spelled.
  PassRule rule;
  Metric metric = Metric::elements;
  bool is_mean = false;  ///< Its one figure is a mean or a rate over the elements.

  Tolerance tolerance;  ///< As it took effect.
  /// The source text of a tolerance that is not a literal.
  std::string tolerance_expression;
  bool tolerance_is_computed = false;  ///< By the framework, for each element. It is not stored.
  /// The framework multiplies the tolerance in the source by this before using it.
  double tolerance_multiplier = 1;

  // Statistics as printed. They cover at least every mismatch.
  std::optional<Printed> max_abs;
  std::optional<Printed> max_rel;
  std::optional<double> max_ulps;
  bool maxima_coincide = false;  ///< Both maxima come from one element.
  bool rel_is_partial = false;   ///< max_rel may leave out mismatches, such as those at zero.
  std::optional<uint64_t> mismatched;
  std::optional<uint64_t> total;
  std::optional<double> mismatched_share;  ///< For messages that give only a percentage.

  std::vector<Pair> mismatches;
  bool lists_all = false;   ///< `mismatches` holds every one that could decide a tolerance.
  bool hides_more = false;  ///< Elements or outputs that may need more were not looked at.
  /// Where the rule is applied to a norm or a mean of the elements, a pair that stands for that.
  std::vector<Pair> aggregates;
  std::vector<Pair> samples;       ///< Other printed elements; they show the data's scale.
  std::vector<double> magnitudes;  ///< The same, of elements whose counterparts are not known.

  bool non_finite = false;  ///< The message says that one side has a NaN or infinity.
  bool integers = false;
  std::optional<Dtype> dtype;
  DtypeSource dtype_source = DtypeSource::operands;
  std::string op;  ///< If the message names it.

  std::string subtest;        ///< Its parameters, as printed.
  std::string call;           ///< The assertion's source text, as far as the log shows it.
  std::vector<Frame> frames;  ///< Outermost first.

  /// What the rule is applied to.
  const std::vector<Pair>& ruled_pairs() const {
    return aggregates.empty() ? mismatches : aggregates;
  }

  bool operator==(const Comparison&) const = default;
};

}  // namespace nearmiss
