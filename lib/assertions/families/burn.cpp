// burn's TensorData::assert_approx_eq. It lists the first five mismatches, which are not the worst
// five, and it has changed its rule twice without changing its words.

#include <algorithm>
#include <cmath>

#include "assertions/families/all.hpp"
#include "assertions/values.hpp"
#include "numeric/dtype_names.hpp"
#include "support/brackets.hpp"
#include "support/pattern.hpp"

namespace nearmiss {
namespace {

/// 0.17 scales by |a + b| and later releases by the larger operand. Only the printed figure tells.
Scale scale_behind(const std::vector<Pair>& pairs, const std::vector<double>& printed) {
  double misfit_of_sum = 0;
  double misfit_of_larger = 0;
  for (size_t i = 0; i < printed.size(); ++i) {
    const double by_sum = std::abs(std::log(relative_gap(pairs[i], Scale::sum) / printed[i]));
    const double by_larger = std::abs(std::log(relative_gap(pairs[i], Scale::larger) / printed[i]));
    if (!std::isfinite(by_sum + by_larger)) continue;
    misfit_of_sum += by_sum;
    misfit_of_larger += by_larger;
  }
  return misfit_of_sum < misfit_of_larger ? Scale::sum : Scale::larger;
}

/// The presets whose absolute part is a multiple of the smallest normal number give the type away.
std::optional<Dtype> dtype_of_preset(const Tolerance& tolerance) {
  if (tolerance.atol == 1.88e-37 && tolerance.rtol == 7.63e-6) return Dtype::f32;
  if (tolerance.atol == 1.88e-37 && tolerance.rtol == 0.5) return Dtype::bf16;
  if (tolerance.atol == 9.77e-4 && tolerance.rtol == 6.25e-2) return Dtype::f16;
  if (tolerance.atol == 3.56e-307 || tolerance.atol == 1.42e-306) return Dtype::f64;
  return std::nullopt;
}

/// 0.16 prints the tolerance after scaling it by the dtype and by the left operand.
double multiplier_in(const Pair& pair) {
  const auto is_literal = [](double value) {
    const double digits = value / std::pow(10.0, std::floor(std::log10(value)) - 1);
    return std::abs(digits - std::round(digits)) < 1e-4;
  };
  const double allowed = pair.allowed.value_or(0);
  if (allowed <= 0 || is_literal(allowed)) return 1;
  for (const double by_dtype : {1.0, 8192.0, 65536.0}) {
    const double multiplier = by_dtype * std::max(std::abs(pair.actual), 1.0);
    if (is_literal(allowed / multiplier)) return multiplier;
  }
  return 1;
}

void settle_absolute_rule(Comparison& comparison) {
  const Pair worst = *std::ranges::max_element(comparison.mismatches, {}, &Pair::gap);
  comparison.family = "burn.assert_approx_eq_diff";
  comparison.rule = {.scale = Scale::larger, .in_double = true};
  comparison.tolerance = {.atol = worst.allowed};
  comparison.tolerance_multiplier = multiplier_in(worst);
}

/// The constructors of `Tolerance`. The default changed together with the rule.
std::optional<Tolerance> constructed(std::string_view name, const std::vector<double>& values,
                                     const PassRule& rule, Dtype dtype) {
  if (name == "rel_abs" && values.size() == 2) return Tolerance{values[1], values[0]};
  if (name == "relative" && values.size() == 1) return Tolerance{0, values[0]};
  if (name == "absolute" && values.size() == 1) return Tolerance{values[0], 0};
  if (name == "default" && rule.scale == Scale::sum) {
    return Tolerance{16 * smallest_normal(dtype), 64 * epsilon(dtype)};
  }
  if (name == "default" || name == "balanced") return Tolerance{1e-5, 5e-3};
  if (name == "strict") return Tolerance{64 * smallest_normal(dtype), 0};
  if (name == "permissive") return Tolerance{1e-2, 1e-2};
  return std::nullopt;
}

/// `Tolerance::rel_abs(1e-5, 1e-5).set_half_precision_relative(1e-3)`: the last setter that applies
/// to the type wins.
std::optional<Tolerance> evaluate_tolerance(std::string_view source, const PassRule& rule,
                                            Dtype dtype) {
  static const Pattern kLink(
      R"((?s)^((?:\w+::)*(?:Tolerance(?:::<\w+>)?|Default)::)?(\w+)\((.*)\)$)");
  std::optional<Tolerance> tolerance;
  for (const std::string_view link : split_outside_brackets(source, ".")) {
    const Match match = kLink.find(link);
    if (!match || match[1].empty() != tolerance.has_value()) return std::nullopt;
    std::vector<double> values;
    for (const std::string_view argument : split_outside_brackets(match[3], ",")) {
      const auto value = parse_number(argument);
      if (!value) return std::nullopt;
      values.push_back(*value);
    }
    std::string_view name = match[2];
    if (!tolerance) {
      tolerance = constructed(name, values, rule, dtype);
      if (!tolerance) return std::nullopt;
      continue;
    }
    if (!consume(name, "set_") || values.size() != 1) return std::nullopt;
    if (contains(name, "_precision_") && !name.starts_with(precision_name(dtype))) continue;
    (name.ends_with("relative") ? tolerance->rtol : tolerance->atol) = values[0];
  }
  if (!tolerance) return std::nullopt;
  return Tolerance{round_to(tolerance->atol.value_or(0), dtype),
                   round_to(tolerance->rtol.value_or(0), dtype)};
}

Reading read_burn(const Message& message) {
  const std::string_view text = message.text;
  const bool exact = contains(text, "Tensors are not eq:");
  if (!exact && !contains_any(text, {"Tensors are not approx eq", "=> Position "})) {
    return Unrecognised{};
  }
  if (contains(text, "=> Shape is different")) return NotNumeric{};
  static const Pattern kPosition(
      R"(=> Position \d+: {num} != {num}(?: \| difference \S+ > tolerance {num}|)"
      R"(\s+diff \(rel = {num}, abs = \S+\)(?:, tol \(rel = {num}, abs = {num}\))?)?)");

  Comparison comparison{.family = exact ? "burn.assert_eq" : "burn.tolerance"};
  std::vector<Pair> with_figures;
  std::vector<double> figures;
  const std::vector<Match> positions = kPosition.find_all(text);
  bool has_floats = !exact;
  for (const Match& position : positions) {
    auto pair = parse_pair(position[1], position[2]);
    if (!pair) continue;
    has_floats = has_floats || is_float_literal(position[1]) || is_float_literal(position[2]);
    pair->allowed = parse_number(position[3]);
    comparison.mismatches.push_back(*pair);
    if (const auto figure = parse_number(position[4])) {
      with_figures.push_back(*pair);
      figures.push_back(*figure);
    }
    if (!position[5].empty()) {
      comparison.tolerance = {.atol = parse_number(position[6]), .rtol = parse_number(position[5])};
    }
  }
  comparison.integers = !has_floats && !comparison.mismatches.empty();
  comparison.rule = {
      .combine = Combine::max, .scale = scale_behind(with_figures, figures), .strict = true};
  if (exact) comparison.tolerance = kExact;
  comparison.dtype = dtype_of_preset(comparison.tolerance);
  comparison.dtype_source = DtypeSource::default_tolerance;
  if (comparison.mismatches.empty()) return comparison;
  if (comparison.mismatches.front().allowed) settle_absolute_rule(comparison);

  constexpr size_t kListed = 5;
  const uint64_t hidden = count_before(text, " more errors");
  const bool is_whole = comparison.mismatches.size() == split(text, "=> Position").size() - 1 &&
                        (positions.size() < kListed || contains(text, " more errors"));
  if (is_whole) comparison.mismatched = positions.size() + hidden;
  comparison.lists_all = is_whole && hidden == 0;
  return comparison;
}

}  // namespace

Family burn_family() {
  const PassRule rule{.combine = Combine::max, .scale = Scale::larger, .strict = true};
  return {
      read_burn,
      {{.id = "burn.tolerance",
        .language = Language::rust,
        .calls = {"assert_approx_eq"},
        .form = "$tolerance",
        .rtol = {".set_$precision_precision_relative($value)"},
        .atol = {".set_$precision_precision_absolute($value)"},
        .takes_arguments = false,
        .advice = {.without_dtype = "burn.tolerance.any_dtype",
                   .largest_rtol = 1,
                   .caveat_for_half = "burn's half-precision setters loosen f16 and bf16 alike."},
        .edits = {.evaluate = evaluate_tolerance}},
       {.id = "burn.tolerance.any_dtype",
        .language = Language::rust,
        .calls = {"assert_approx_eq"},
        .form = "$tolerance",
        .rtol = {".set_relative($value)"},
        .atol = {".set_absolute($value)"},
        .takes_arguments = false,
        .advice = {.largest_rtol = 1}},
       {.id = "burn.assert_approx_eq_diff",
        .language = Language::rust,
        .calls = {"assert_approx_eq_diff"},
        .form = ".assert_approx_eq_diff(&$expected, $tolerance)",
        .atol = {"$value", 1},
        .in_log = {.names_its_caller = true}},
       {.id = "burn.assert_eq",
        .language = Language::rust,
        .in_log = {.names_its_caller = true},
        .advice = {.replacement = "burn.assert_approx_eq"}},
       {.id = "burn.assert_approx_eq",
        .language = Language::rust,
        .form = ".assert_approx_eq::<$float>(&$expected, Tolerance::rel_abs($rtol, $atol))",
        .rtol = {"$value"},
        .atol = {"$value"},
        .written = KnobsToWrite::both,
        .takes_arguments = false,
        .advice = {.rule = rule, .largest_rtol = 1}}}};
}

}  // namespace nearmiss
