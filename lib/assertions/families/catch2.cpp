// Catch2 and doctest, which print an expression and then its values. Their Approx look alike and
// follow different rules.

#include <limits>

#include "assertions/bounds.hpp"
#include "assertions/equality.hpp"
#include "assertions/families/all.hpp"
#include "assertions/values.hpp"
#include "support/brackets.hpp"
#include "support/echoed_call.hpp"
#include "support/pattern.hpp"

namespace nearmiss {
namespace {

constexpr double kDefaultEpsilon = std::numeric_limits<float>::epsilon() * 100;
constexpr PassRule kApproxRule{.combine = Combine::max, .in_double = true};

struct Expansion {
  std::string expression;
  std::string values;
  bool from_doctest = false;

  /// Before 3.6 Catch2 prints 5 decimals of a float and 10 of a double, and since then 9 and 17.
  Digits digits() const {
    if (from_doctest) return Digits::significant(6);
    if (has_all_digits()) return Digits::decimals(has_float() ? 9 : 17);
    return Digits::decimals(has_float() ? 5 : 10);
  }

  bool has_all_digits() const {
    static const Pattern kLong(R"(\.\d{6,}f\b|\.\d{11,}(?:[^\de]|$))");
    return kLong.occurs_in(values);
  }

  bool has_float() const {
    static const Pattern kSuffixed(R"(\df\b)");
    return kSuffixed.occurs_in(values);
  }
};

std::optional<Expansion> expansion_in(std::string_view text) {
  if (contains(text, "with expansion:")) {
    const std::string_view values =
        before(before(after(text, "with expansion:"), "\nwith mess"), "\n\n");
    // Lines break after a point or a sign, also inside a number.
    static const Pattern kBreak(R"((\d\.|\de[-+]|\s-)\n *(\d))");
    const auto joined = [](std::string_view lines) {
      return one_line(kBreak.replace_all(lines, "\\1\\2"));
    };
    return Expansion{joined(before(text, "with expansion:")), joined(values)};
  }
  if (!contains(text, " is NOT correct!")) return std::nullopt;
  std::string_view values = after(before(after(text, "values: "), "\n"), "( ");
  consume_suffix(values, " )");
  Expansion shown{one_line(before(text, " is NOT correct!")), std::string(values), true};
  // `CHECK_EQ(a, b)` and its kin have a comma in place of the sign.
  const std::string_view macro = after_last(before(shown.expression, "("), "_");
  const size_t comma = find_outside_brackets(values, ", ");
  for (const std::string_view sign : Literals{"EQ ==", "LT <", "LE <=", "GT >", "GE >="}) {
    if (macro == before(sign, " ") && comma != kNotFound)
      shown.values.replace(comma, 1, sign.substr(2));
  }
  return shown;
}

/// The argument of `.epsilon(...)` or `.margin(...)`, where the expression shows the Approx itself.
std::optional<double> setting(std::string_view expression, std::string_view name,
                              double otherwise) {
  const std::vector<std::string_view> given = first_call_of(name, expression).arguments;
  if (!given.empty()) return parse_number(given.front());
  return contains(expression, "Approx(") ? std::optional(otherwise) : std::nullopt;
}

/// With `.scale(s)`, epsilon is multiplied by `s` plus the value's size.
void apply_scale(const Expansion& shown, Comparison& comparison) {
  const std::optional<double> scale = setting(shown.expression, "scale", 0);
  if (!scale || comparison.mismatches.empty()) {
    comparison.family = kInHouse;
    comparison.tolerance = {};
    comparison.hides_more = true;
    return;
  }
  const Pair& pair = comparison.mismatches.front();
  const double size = *scale + scale_of(pair, shown.from_doctest ? Scale::larger : Scale::expected);
  // Against 0, Catch2's own rule has nothing to multiply.
  if (scale_of(pair, comparison.rule.scale) == 0) comparison.rule.scale = Scale::larger_plus_one;
  comparison.tolerance_multiplier = size / scale_of(pair, comparison.rule.scale);
  if (comparison.tolerance.rtol) *comparison.tolerance.rtol *= comparison.tolerance_multiplier;
}

std::optional<Comparison> read_approx(const Expansion& shown) {
  static const Pattern kValueFirst(R"({num}f? [<>=]= Approx\( {num})");
  static const Pattern kApproxFirst(R"(Approx\( {num}f? \) == {num})");
  const Match value_first = kValueFirst.find(shown.values);
  const Match approx_first = kApproxFirst.find(shown.values);
  if (!value_first && !approx_first) return std::nullopt;
  Comparison comparison{.family = "catch2.approx", .rule = kApproxRule};
  comparison.tolerance.rtol = setting(shown.expression, "epsilon", kDefaultEpsilon);
  if (shown.from_doctest) {
    comparison.family = "doctest.approx";
    comparison.rule = {.scale = Scale::larger_plus_one, .strict = true, .in_double = true};
  } else {
    comparison.tolerance.atol = setting(shown.expression, "margin", 0);
  }
  add_only_pair(comparison, value_first
                                ? parse_pair(value_first[1], value_first[2], shown.digits())
                                : parse_pair(approx_first[2], approx_first[1], shown.digits()));
  if (contains(shown.expression, ".scale(")) apply_scale(shown, comparison);
  return comparison;
}

std::optional<Comparison> read_matcher(const Expansion& shown) {
  static const Pattern kAbsolute(R"(^{num}f? .*?is within {num} of {num})");
  static const Pattern kRelative(
      R"(^{num}f? (?:\(.*? )?and {num}f? are within {num}% of each other)");
  static const Pattern kUlps(R"(^{num}f? is within (\d+) ULPs of {num})");
  Comparison comparison{.rule = {.scale = Scale::larger, .in_double = true}};
  if (const Match match = kRelative.find(shown.values)) {
    comparison.family = "catch2.within_rel";
    if (const auto percent = parse_number(match[3])) comparison.tolerance.rtol = *percent / 100;
    auto pair = parse_pair(match[1], match[2], shown.digits());
    // Version 2 prints the target with six digits.
    if (pair && !shown.has_all_digits())
      pair->slack += parse_significant(match[2], 6).value_or(Printed{}).slack;
    add_only_pair(comparison, pair);
  } else if (const Match ulps = kUlps.find(shown.values)) {
    comparison.family = "catch2.equal";
    comparison.tolerance.ulps = parse_number(ulps[2]);
    add_only_pair(comparison, parse_pair(ulps[1], ulps[3], shown.digits()));
  } else if (const Match within = kAbsolute.find(shown.values)) {
    comparison.family = "catch2.within_abs";
    const std::vector<std::string_view> written =
        first_call_of("WithinAbs", shown.expression).arguments;
    const auto literal = written.size() == 2 ? parse_number(written[1]) : std::nullopt;
    comparison.tolerance.atol = literal ? literal : parse_number(within[2]);
    add_only_pair(comparison, parse_pair(within[1], within[3], shown.digits()));
  } else {
    return std::nullopt;
  }
  return comparison;
}

std::optional<Comparison> read_vectors(const Expansion& shown) {
  static const Pattern kVectors(R"(^(\{.*\}) (is approx:|Equals:|==) (\{.*\})$)");
  const Match match = kVectors.find(shown.values);
  if (!match) return std::nullopt;
  auto comparison = compare_exactly(
      match[1], match[3], shown.from_doctest ? kInHouse : "catch2.vector_equal", shown.digits());
  if (!comparison || match[2] != "is approx:") return comparison;
  Comparison approx{.family = "catch2.vector_approx",
                    .rule = kApproxRule,
                    .tolerance = {.atol = setting(shown.expression, "margin", 0),
                                  .rtol = setting(shown.expression, "epsilon", kDefaultEpsilon)}};
  add_operands(approx, match[1], match[3], shown.digits());
  return approx;
}

std::optional<Comparison> read_operator(const Expansion& shown) {
  static const Pattern kBinary(R"(^{num}f? +(==|[<>]=?) +{num}f?$)");
  const Match match = kBinary.find(shown.values);
  if (!is_float_literal(match[1]) && !is_float_literal(match[3])) return std::nullopt;
  if (match[2] == "==") {
    Comparison comparison{.family = shown.from_doctest ? "doctest.equal" : "catch2.equal",
                          .tolerance = kExact};
    add_only_pair(comparison, parse_pair(match[1], match[3], shown.digits()));
    return comparison;
  }
  const std::string_view claim = after(shown.expression, "(");
  const bool limit_first = has_limit_first(claim);
  const auto measure = parse_value(match[limit_first ? 3 : 1], shown.digits());
  const auto limit = parse_number(match[limit_first ? 1 : 3]);
  const bool strict = match[2].size() == 1;
  if (!measure || !limit) return std::nullopt;
  if (match[2].starts_with('>') != limit_first)
    return similarity_bound(*measure, *limit, strict, claim);
  if (!speaks_of_an_error(claim) && !is_tiny_limit(limit, 1e-3, claim)) return std::nullopt;
  return error_bound(*measure, limit, strict, claim);
}

Reading read_expansion(const Message& message) {
  const auto shown = expansion_in(message.text);
  if (!shown) return Unrecognised{};
  auto comparison = read_approx(*shown);
  if (!comparison) comparison = read_matcher(*shown);
  if (!comparison) comparison = read_vectors(*shown);
  if (!comparison) comparison = read_operator(*shown);
  if (!comparison && (shown->values == "false" || shown->values.empty())) return Unrecognised{};
  if (!comparison || contains(shown->expression, "_FALSE(")) return NotNumeric{};
  if (shown->has_float()) comparison->dtype = Dtype::f32;
  comparison->call = shown->expression;
  // In fixed notation all small values print as 0. Only a 0 in the source makes them a residual.
  static const Pattern kZero(R"([^\w.]0(?:\.0*)?f?[^\w.])");
  if (comparison->tolerance.atol.value_or(0) == 0 && !kZero.occurs_in(shown->expression))
    std::erase_if(comparison->mismatches,
                  [](const Pair& pair) { return pair.actual == 0 && pair.expected == 0; });
  return *comparison;
}

Syntax chained(const std::string& id, const std::string& form, const std::string& rtol,
               const std::string& atol, PassRule rule = {}) {
  return {.id = id,
          .language = Language::cpp,
          .calls = {std::string(after_last(before(form, "("), "::"))},
          .form = form,
          .rtol = {rtol, 1},
          .atol = {atol, 1},
          .takes_arguments = false,
          .advice = {.rule = rule, .largest_rtol = 0.5},
          .edits = {.home = form.starts_with("doctest") ? "doctest" : "Catch::Matchers"}};
}

}  // namespace

Family catch2_family() {
  return {
      read_expansion,
      {chained("catch2.approx", "Approx($expected)$tolerance", ".epsilon($value)",
               ".margin($value)"),
       chained("catch2.vector_approx", "Catch::Matchers::Approx($expected)$tolerance",
               ".epsilon($value)", ".margin($value)", kApproxRule),
       {.id = "catch2.vector_equal",
        .language = Language::cpp,
        .advice = {.replacement = "catch2.vector_approx",
                   .note = "The matcher takes a `std::vector`; copy another container into one."}},
       chained("catch2.within_abs", "WithinAbs($expected, $tolerance)", "", "$value"),
       chained("catch2.within_rel", "WithinRel($expected, $tolerance)", "$value", ""),
       chained("doctest.approx", "doctest::Approx($expected)$tolerance", ".epsilon($value)", "",
               {.scale = Scale::larger_plus_one, .strict = true, .in_double = true}),
       {.id = "catch2.equal",
        .language = Language::cpp,
        .calls = {"WithinULP"},
        .takes_arguments = false,
        .advice = {.replacement = "catch2.within_abs"}},
       {.id = "doctest.equal",
        .language = Language::cpp,
        .advice = {.replacement = "doctest.approx"},
        .edits = {.is_an_equality = true}}}};
}

}  // namespace nearmiss
