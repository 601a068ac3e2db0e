// A project's own message that states a difference or two values, and perhaps a tolerance. Its rule
// is unknown, so nothing that follows from it is a guarantee.

#include <algorithm>
#include <cmath>

#include "assertions/bounds.hpp"
#include "assertions/families/all.hpp"
#include "assertions/values.hpp"
#include "support/pattern.hpp"

namespace nearmiss {
namespace {

constexpr size_t kLongestMessage = 4000;

/// The figure of "max abs diff: 0.003", and the limit if it follows as in "> 0.001".
void read_differences(std::string_view text, Comparison& comparison) {
  static const Pattern kDifference(
      R"((?i)\b((?:[a-z0-9]+[ _.]){0,3}(?:max|abs|rel)?(?:diff(?:erence)?s?|err(?:or)?|delta|deviation|)"
      R"(residual|discrepancy|r?mse|distance)(?:[ _](?:abs|rel|max|mean|norm|between .{1,80}? and \S+|)"
      R"(for \S+))?)[)\]]? ?(?:is|of|was|by|\(=?|\{)?:? ?=? *(?:tensor\()?{num}(%?))"
      R"((?:[)}]? *(?:>=?|exceeds|exceeded|(?:is )?(?:greater|larger) than)[a-z_ ]{0,24}[(=:]? *{num})?)");
  for (const Match& match : kDifference.find_all(text)) {
    const std::string label = lower(match[1]);
    auto figure = parse_rounded(match[2]);
    if (!figure || !(is_float_literal(match[2]) || contains(label, "max diff"))) continue;
    figure->value = std::abs(figure->value);
    const bool percent = !match[3].empty();
    if (percent) *figure = {figure->value / 100, figure->slack / 100};
    const bool relative = percent || contains(label, "rel");
    std::optional<Printed>& worst = relative ? comparison.max_rel : comparison.max_abs;
    if (worst && worst->value >= figure->value) continue;
    worst = figure;
    if (const auto limit = parse_number(match[4]); limit && !percent) {
      (relative ? comparison.tolerance.rtol : comparison.tolerance.atol) = limit;
    }
  }
}

void read_tolerances(std::string_view text, Comparison& comparison) {
  static const Pattern kTolerance(
      R"((?i)\b((?:rel|abs)(?:ative|olute)?[ _]?|[ar]|max(?:imum)?[ _])?(?:tol(?:erance)?|thresh(?:old)?|)"
      R"(eps(?:ilon)?|allowed|limit|margin)\b ?(?:of|is|was|\()?:? ?=? *{num})");
  Tolerance& tolerance = comparison.tolerance;
  for (const Match& match : kTolerance.find_all(text)) {
    const std::string kind = lower(match[1]);
    const bool only_relative = comparison.max_rel && !comparison.max_abs && !kind.starts_with('a');
    std::optional<double>& knob =
        kind.starts_with('r') || only_relative ? tolerance.rtol : tolerance.atol;
    if (!knob) knob = parse_number(match[2]);
  }
  static const Pattern kCondition(R"(abs\(.*\)? <=? {num})");
  if (!tolerance.atol && !tolerance.rtol) tolerance.atol = parse_number(kCondition.find(text)[1]);
}

/// "0.07 is not under 0.02", where the sentence names no difference.
void read_exceeded_bound(std::string_view text, Comparison& comparison) {
  static const Pattern kBounded(
      R"((?i){num}\)? (?:to be (?:under|below|less than)|exceeds|exceeded|is (?:above|over)) )"
      R"((?:the |expected |allowed )*(?:max(?:imum)?|tol(?:erance)?|thresh(?:old)?)[ (=:]+{num})");
  const Match match = kBounded.find(text);
  if (!is_float_literal(match[1])) return;
  comparison.max_abs = parse_rounded(match[1]);
  comparison.tolerance.atol = parse_number(match[2]);
}

void read_pairs(std::string_view text, Comparison& comparison) {
  static const Pattern kExpectedFirst(
      R"((?i)\b(?:expect(?:ed)?|want(?:ed)?|ref(?:erence)?|desired|to be|should be)(?: value)?[ :=(`]+{num})"
      R"([^\d\n]{0,30}?\n?[^\d\n]{0,12}?\b(?:got|actual|found|was|result|computed|obtained|received|output)(?: value)?[ :=(`]+{num})");
  static const Pattern kActualFirst(
      R"((?i)\b(?:got|actual|found|result|computed|obtained|output|value)(?: value)?[ :=(`]+{num})"
      R"([^\d\n]{0,30}?\n?[^\d\n]{0,12}?\b(?:expect(?:ed)?|want(?:ed)?|ref(?:erence)?|desired|should be)(?: value)?[ :=(`]+{num})");
  static const Pattern kVersus(
      R"((?i)(?:^|[ (\[:=`]){num}[`)]? (?:vs\.?|!=|!~|(?:is )?not (?:close|near|approx\w*(?: equal)?|)"
      R"(almost equal)(?: to)?|differs from) [`(]?{num})");
  static const Pattern kSides(
      R"((?i)\b(?:left|lhs) ?[:=] *`?{num}`?,?\s+(?:right|rhs) ?[:=] *`?{num})");
  static const Pattern kTwoNamed(
      R"((?im)(?:fail|mismatch|differ|not (?:equal|close|match)).*?[\w\]] ?[=:] ?{num}[,;]? +[\w.\[\]]+ ?[=:] ?{num})");
  const bool stated_closeness = contains_any(text, {"not close", "not approx", "not near"});
  for (const Pattern* shape : {&kExpectedFirst, &kActualFirst, &kVersus, &kSides, &kTwoNamed}) {
    // Two named numbers could be anything, so they count only if nothing else was found.
    const bool has_figures =
        comparison.max_abs || comparison.max_rel || comparison.tolerance != Tolerance{};
    if (shape == &kTwoNamed && has_figures) break;
    for (const Match& match : shape->find_all(text)) {
      const bool floats = shape == &kTwoNamed
                              ? is_float_literal(match[1]) && is_float_literal(match[2])
                              : is_float_literal(match[1]) ||
                                    (is_float_literal(match[2]) && !match[2].ends_with('.'));
      const size_t first = shape == &kExpectedFirst ? 2 : 1;
      // Both values have one format, so the longer shows how many digits the shorter stands for.
      const int digits = std::max({6, significant_digits(match[1]), significant_digits(match[2])});
      const auto pair = parse_pair(match[first], match[3 - first], Digits::significant(digits));
      if (pair && (floats || stated_closeness)) comparison.mismatches.push_back(*pair);
    }
    if (!comparison.mismatches.empty()) break;
  }
}

Reading read_statement(std::string_view text) {
  text = text.substr(0, kLongestMessage);
  if (text.find_first_of("0123456789") == kNotFound) return Unrecognised{};
  Comparison comparison{.family = std::string(kInHouse),
                        .rule = {.scale = Scale::larger, .strict = true},
                        .hides_more = true};
  // MXNet's "Error" is a multiple of the tolerance.
  if (!contains(text, " exceeds tolerance rtol=")) read_differences(text, comparison);
  if (!comparison.max_abs && !comparison.max_rel) read_exceeded_bound(text, comparison);
  read_tolerances(text, comparison);
  read_pairs(text, comparison);
  const bool has_figures = comparison.max_abs || comparison.max_rel;
  const bool has_both_knobs = comparison.tolerance.atol && comparison.tolerance.rtol;
  if (!has_figures && comparison.mismatches.empty() && !has_both_knobs) return Unrecognised{};
  if (has_figures && comparison.mismatches.empty()) comparison.metric = Metric::bound;
  if (comparison.max_abs && comparison.max_rel) comparison.metric = Metric::elements;
  static const Pattern kCount(
      R"((?i)(\d+) (?:different|mismatch\w*|elements? (?:differ|mismatch)))");
  comparison.mismatched = parse_count(kCount.find(text)[1]);
  comparison.dtype = stated_dtype(text);
  return comparison;
}

/// An exception other than a failed assertion must say that it compared something.
bool is_another_exception(std::string_view text) {
  const std::string_view type = before(before(text, "\n"), ":");
  const bool is_exception =
      !contains(type, " ") && (type.ends_with("Error") || type.ends_with("Exception"));
  if (!is_exception || contains(type, "Assert")) return false;
  return !contains_any(lower(text), {"toleran", "atol", "rtol", "mismatch", "not close", "differ",
                                     " diff", "accuracy"});
}

Reading read_in_house(const Message& message) {
  if (is_another_exception(message.text)) return NotNumeric{};
  if (message.is_plain_output) return read_printed_failure(message.text);
  std::string kept;
  for (const std::string_view line :
       split(std::string_view(message.text).substr(0, kLongestMessage), "\n")) {
    if (!speaks_of_time_or_size(line)) kept.append(line) += '\n';
  }
  return read_statement(kept);
}

}  // namespace

Reading read_printed_failure(std::string_view output) {
  static const Pattern kFailing(
      R"((?im)^.*(?:fail|mismatch|exceed|too (?:big|large)|not (?:close|equal|within)|differs? |but got|)"
      R"(out of tolerance|assert).*$)");
  std::string failing;
  constexpr size_t kLongestOutput = size_t{64} * 1024;
  output.remove_prefix(output.size() - std::min(output.size(), kLongestOutput));
  for (const Match& line : kFailing.find_all(output)) {
    if (failing.size() > kLongestMessage) break;
    if (!speaks_of_time_or_size(line[0])) failing.append(line[0]) += '\n';
  }
  return read_statement(failing);
}

Family in_house_family() {
  return {read_in_house,
          {{.id = std::string(kInHouse),
            .rtol = {"a relative tolerance of $value"},
            .atol = {"an absolute tolerance of $value"},
            .takes_arguments = false,
            .rule_is_unknown = true}}};
}

}  // namespace nearmiss
