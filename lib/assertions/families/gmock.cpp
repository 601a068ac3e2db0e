// gmock's floating-point matchers. For a container it explains only the first bad element.

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "assertions/equality.hpp"
#include "assertions/families/all.hpp"
#include "assertions/values.hpp"
#include "support/brackets.hpp"
#include "support/pattern.hpp"

namespace nearmiss {
namespace {

std::string_view braced(std::string_view text) {
  return bracketed(text, text.find('{'));
}

/// The expected value of the one matcher, or of the element that the explanation is about.
Match matcher_for(std::string_view expectation, std::string_view actual) {
  static const Pattern kMatcher(R"(is approximately {num}(?: \(absolute error <= {num}\))?)");
  static const Pattern kIndex(R"(whose element #(\d+))");
  const std::string_view index = kIndex.find(actual)[1];
  if (!index.empty() && contains(expectation, "element #"))
    expectation = after(expectation, "element #" + std::string(index) + " ");
  return kMatcher.find(expectation);
}

/// From 1.13, a value that six digits do not identify gets 9 if it is a float and 17 if a double.
bool is_printed_float(const Values::Number& number) {
  const double value = parse_number(number.real).value_or(0);
  return significant_digits(number.real) > 6 && !is_exact_in(value, Dtype::f32) &&
         fmt::format("{:.9g}", round_to(value, Dtype::f32)) == number.real;
}

std::optional<Dtype> dtype_in(std::string_view actual) {
  if (contains(actual, "(of type double)")) return Dtype::f64;
  const bool is_float = contains(actual, "(of type float)") ||
                        std::ranges::any_of(parse_values(braced(actual)).numbers, is_printed_float);
  return is_float ? std::optional(Dtype::f32) : std::nullopt;
}

/// The distance has six digits of its own, which the operands' difference has not.
Pair at_distance(double target, const Printed& distance) {
  return {target + distance.value, target, distance.slack + ulp(target, Dtype::f64)};
}

/// ContainerEq, Eq, ElementsAre and Pointwise(Eq()).
Reading read_container_equality(std::string_view expectation, std::string_view actual) {
  static const Pattern kElement(R"(element #\d+ is equal to (.*?),?(?:\n|$))");
  std::string listed;
  for (const Match& element : kElement.find_all(expectation))
    listed.append(listed.empty() ? "{" : ",").append(element[1]);
  listed = listed.empty() ? std::string(braced(expectation)) : listed + "}";
  auto exact = compare_streamed(braced(actual), listed);
  if (!exact) return NotNumeric{};
  exact->dtype = dtype_in(actual);
  // The lists are cut after 32 elements, and ContainerEq names those that differ in full.
  if (contains(listed, "...") && contains(actual, "these expected elements: ")) {
    const Values extra = parse_values(before(after(actual, "unexpected elements: "), "\n"));
    const Values missing = parse_values(before(after(actual, "these expected elements: "), "\n"));
    if (extra.numbers.size() != missing.numbers.size()) return NotNumeric{};
    add_elements(*exact, pair_up(extra, missing), false);
  }
  return *exact;
}

/// DistanceFrom(target, Le(limit)).
Reading read_distance(std::string_view expectation, std::string_view actual) {
  static const Pattern kLimit(R"(is (<=?) {num} away from (?:{num})?)");
  static const Pattern kDistance(R"(which is {num} away from)");
  const Match limit = kLimit.find(expectation);
  const Match distance = kDistance.find(actual);
  const auto gap = parse_significant(distance[1], 6);
  if (!gap || !limit || !(is_float_literal(distance[1]) || is_float_literal(limit[2])))
    return NotNumeric{};
  Comparison comparison{.family = "gmock.distance",
                        .rule = {.scale = Scale::larger, .strict = limit[1] == "<"},
                        .tolerance = {.atol = parse_number(limit[2])},
                        .max_abs = gap,
                        .dtype = dtype_in(actual)};
  if (const auto target = parse_number(limit[3]))
    add_only_pair(comparison, at_distance(*target, *gap));
  return comparison;
}

/// gmock explains only the first element that differs, but prints the others too.
void add_other_elements(std::string_view expectation, std::string_view actual,
                        Comparison& comparison) {
  if (contains(expectation, "permutation")) return;
  static const Pattern kTarget(R"(is approximately {num})");
  std::string targets;
  for (const Match& target : kTarget.find_all(expectation)) targets.append(target[1]) += ' ';
  if (targets.empty()) targets = braced(expectation);
  const std::string_view shown = bracketed(actual, 0);
  for (const Pair& element :
       pair_up(parse_values(shown), parse_values(targets), Digits::of_stream(shown, ""))) {
    const bool differs = !(element.gap() <= element.slack + comparison.tolerance.atol.value_or(0));
    (differs ? comparison.mismatches : comparison.samples).push_back(element);
  }
  comparison.lists_all = false;
}

Reading read_gmock(const Message& message) {
  const std::string_view text = message.text;
  const size_t split_at = text.find("Actual: ");
  // The log is cut before the value, and the matchers' figures are not each other's results.
  if (split_at == kNotFound && contains(after(text, "Expected: "), "is approximately "))
    return Comparison{.family = "gmock.near"};
  if (split_at == kNotFound || text.find("Expected: ") > split_at) return Unrecognised{};
  const std::string_view expectation = after(text.substr(0, split_at), "Expected: ");
  const std::string_view actual = after(text, "Actual: ");
  static const Pattern kOtherSize(R"(\}, which (?:contains \d+ values|has \d+ elements?))");
  if (kOtherSize.occurs_in(actual)) return NotNumeric{};
  if (starts_with_any(expectation, {"equals {", "is equal to {"}) ||
      contains_any(expectation, {"element #0 is equal to", "are an equal pair"}))
    return read_container_equality(expectation, actual);
  if (contains(expectation, " away from ")) return read_distance(expectation, actual);
  if (!contains_any(expectation, {"is approximately ", "almost-equal pair"})) return Unrecognised{};

  static const Pattern kDistance(R"(which is {num} from {num})");
  static const Pattern kPair(R"(value pair \({num}, {num}\))");
  const Match matcher = matcher_for(expectation, actual);
  const Match distance = kDistance.find(actual);
  const bool is_container = starts_with_any(actual, {"{", "("});
  Comparison comparison{.family = matcher ? "gmock.near" : "gmock.pointwise",
                        .rule = {.scale = Scale::larger},
                        .tolerance = {.atol = parse_number(matcher[2])}};
  comparison.dtype = dtype_in(actual);

  const auto gap = parse_significant(distance[1], 6);
  const auto from = parse_number(distance[2]);
  const Match pair = kPair.find(actual);
  if (gap && from) {
    add_only_pair(comparison, at_distance(*from, *gap));
  } else if (pair) {
    add_only_pair(comparison, parse_pair(pair[1], pair[2], Digits::significant(6)));
  } else if (!is_container) {
    add_only_pair(comparison, parse_pair(before(before(actual, " "), "\n"), matcher[1],
                                         Digits::significant(6)));
  }
  if (is_container) add_other_elements(expectation, actual, comparison);
  return comparison;
}

}  // namespace

Family gmock_family() {
  const Syntax near{
      .id = "gmock.near",
      .language = Language::cpp,
      .calls = {"DoubleNear", "FloatNear", "NanSensitiveDoubleNear", "NanSensitiveFloatNear"},
      .form = "$matcher($expected, $tolerance)",
      .atol = {"$value", 1},
      .takes_arguments = false,
      .edits = {
          .exact_calls = {"DoubleEq", "FloatEq", "NanSensitiveDoubleEq", "NanSensitiveFloatEq"},
          .home = "testing"}};
  Syntax pointwise = near;
  pointwise.id = "gmock.pointwise";
  pointwise.form = "Pointwise($matcher($tolerance), $expected)";
  pointwise.atol.position = 0;
  return {read_gmock,
          {near,
           pointwise,
           {.id = "gmock.distance",
            .language = Language::cpp,
            .calls = {"Le", "Lt"},
            .form = "DistanceFrom($expected, Le($tolerance))",
            .atol = {"$value", 0},
            .takes_arguments = false},
           {.id = "gmock.container_equal",
            .language = Language::cpp,
            .advice = {.replacement = "gmock.pointwise"}}}};
}

}  // namespace nearmiss
