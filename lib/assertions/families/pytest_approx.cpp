// pytest.approx. It prints only the bound that rel and abs result in, and for sequences a relative
// maximum that divides by the obtained value although the rule scales by the expected one.

#include <algorithm>
#include <cmath>

#include "assertions/families/all.hpp"
#include "assertions/values.hpp"
#include "support/echoed_call.hpp"
#include "support/pattern.hpp"

namespace nearmiss {
namespace {

constexpr double kDefaultRel = 1e-6;
constexpr double kDefaultAbs = 1e-12;

/// The tolerance in the echoed call, if it is all literals.
std::optional<Tolerance> tolerance_in(std::string_view source) {
  const EchoedCall echoed = first_call_of("approx", source);
  const std::vector<std::string_view>& arguments = echoed.arguments;
  if (arguments.empty() || !echoed.is_whole) return std::nullopt;
  const auto given = [&](std::string_view keyword, size_t position) {
    const bool by_position = position < arguments.size() && !contains(arguments[position], "=");
    return by_position ? arguments[position] : echoed.value_of(keyword);
  };
  const std::string_view rel = given("rel", 1);
  const std::string_view abs = given("abs", 2);
  if ((!rel.empty() && !parse_number(rel)) || (!abs.empty() && !parse_number(abs)) ||
      arguments.back().starts_with("**")) {
    return std::nullopt;
  }
  Tolerance tolerance{.atol = abs.empty() ? kDefaultAbs : parse_number(abs),
                      .rtol = parse_number(rel)};
  if (rel.empty() && abs.empty()) tolerance.rtol = kDefaultRel;
  return tolerance;
}

void add_row(Comparison& comparison, const Match& row) {
  const Values expected = parse_values(row[2]);
  if (!expected.is_complete) return;
  for (Pair pair : pair_up(parse_values(row[1]), expected)) {
    pair.allowed = parse_number(row[3]);
    comparison.mismatches.push_back(pair);
  }
}

void read_table(std::string_view text, Comparison& comparison) {
  static const Pattern kAbsolute(R"(Max absolute difference: {num})");
  static const Pattern kRelative(R"(Max relative difference: {num})");
  static const Pattern kRow(
      R"((?m)\| +([^\s|]+) +\| +([^\s|]+)(?: \S{1,4} {num}(?: \S+ \S+180\S+)?)? *$)");
  read_mismatch_count(text, comparison);
  for (const Match& row : kRow.find_all(text)) add_row(comparison, row);
  comparison.lists_all = comparison.mismatched == comparison.mismatches.size();
  // A row that is not shown may have a NaN, which the maxima leave out.
  comparison.hides_more = !comparison.lists_all;
  comparison.max_abs = parse_exact(kAbsolute.find(text)[1]);
  comparison.max_rel = parse_exact(kRelative.find(text)[1]);
  // Rows with a NaN are left out of both maxima.
  if (comparison.max_abs && comparison.max_abs->value < 0) {
    comparison.non_finite = true;
    comparison.max_abs = comparison.max_rel = std::nullopt;
  }
  if (comparison.max_rel && comparison.max_rel->value < 1) {
    const double printed = comparison.max_rel->value;
    comparison.max_rel->slack = printed / (1 - printed) - printed;
  } else {
    comparison.rel_is_partial = true;
  }
}

void read_scalar(std::string_view text, Comparison& comparison) {
  static const Pattern kDetail(
      R"(Obtained: (.*)\n *Expected: (\(?[-+\d.ni]\S*)(?: \S{1,4} {num})?)");
  // Of conditions joined by `and`, the last one shown is the one that failed.
  static const Pattern kInline(R"(assert (?:.* and )?(.+?) == (\(?[-+\d.ni]\S*) \S{1,4} {num})");
  static const Pattern kMirrored(R"(assert {num} \S{1,4} {num} == (.+))");
  std::string_view actual;
  std::string_view expected;
  std::string_view bound;
  if (const Match match = kDetail.occurs_in(text) ? kDetail.find(text) : kInline.find(text)) {
    actual = match[1], expected = match[2], bound = match[3];
  } else if (const Match mirrored = kMirrored.find(text)) {
    actual = mirrored[3], expected = mirrored[1], bound = mirrored[2];
  }
  // Before version 7, a sequence has no table.
  static const Pattern kSequences(R"(assert ([\[(].*[\])]) == approx\((.*)\))");
  static const Pattern kBoundAfterValue(R"( \S{1,4} \d\.\de[-+]\d+)");
  const Match sequences =
      actual.empty() || contains(actual, "approx(") ? kSequences.find(text) : Match{};
  const std::string plain = kBoundAfterValue.replace_all(sequences[2], "");
  if (sequences) return add_operands(comparison, sequences[1], plain);
  if (!comparison.tolerance.atol) comparison.tolerance.atol = parse_number(bound);
  if (is_a_table(actual)) return;
  add_operands(comparison, actual, expected,
               contains(actual, "[") ? Digits::decimals(8) : Digits{});
  if (comparison.mismatches.size() == 1)
    comparison.mismatches.front().allowed = parse_number(bound);
  if (const auto scalar = parse_python_scalar(before(after(text, "assert "), " == "))) {
    comparison.dtype = scalar->dtype;
  }
}

/// Without the source, the bounds must say what the tolerance was.
void infer_tolerance(Comparison& comparison) {
  if (comparison.mismatches.empty()) return;
  const Pair& worst = *std::ranges::max_element(comparison.mismatches, {}, &Pair::gap);
  if (worst.allowed) comparison.tolerance.atol = worst.allowed;
  const double share = comparison.tolerance.atol.value_or(0) / std::abs(worst.expected);
  if (std::abs(share / kDefaultRel - 1) < 0.05) comparison.tolerance.rtol = kDefaultRel;
}

/// The echoed call may be another than the one that failed, or a wrapper may have changed it. The
/// printed bounds, with their two digits, are what took effect.
bool contradicts_bounds(const Comparison& comparison) {
  return std::ranges::any_of(comparison.mismatches, [&](const Pair& pair) {
    const double stated = allowance(comparison.rule, comparison.tolerance, std::abs(pair.expected));
    return pair.allowed && std::abs(stated - *pair.allowed) > 0.1 * *pair.allowed;
  });
}

Reading read_pytest_approx(const Message& message) {
  const std::string_view text = message.text;
  const bool is_approx = contains_any(text, {"comparison failed", "== approx(", "= approx("}) ||
                         (contains(text, "assert ") && contains_any(text, {" ± ", " +- "}));
  if (!is_approx ||
      (contains(text, "comparison failed") && !contains_any(text, {"Obtained", "Mismatched"}))) {
    return Unrecognised{};
  }
  if (contains_any(text, {"Impossible to compare", "have different keys", " != approx("})) {
    return NotNumeric{};
  }
  auto stated = tolerance_in(message.source());
  if (!stated && contains(text, "= approx(") && !contains(text, "== approx("))
    stated = tolerance_in(text);
  Comparison comparison{.family = "pytest.approx",
                        .rule = {.combine = Combine::max},
                        .tolerance = stated.value_or(Tolerance{})};
  if (contains(text, "Mismatched elements")) {
    read_table(text, comparison);
  } else {
    read_scalar(text, comparison);
  }
  if (stated && contradicts_bounds(comparison)) {
    stated.reset();
    comparison.tolerance = {};
  }
  if (!stated) infer_tolerance(comparison);
  for (Pair& pair : comparison.mismatches) pair.allowed.reset();
  return comparison;
}

}  // namespace

Family pytest_approx_family() {
  const Syntax approx{.id = "pytest.approx",
                      .calls = {"approx"},
                      .form = "assert $actual == pytest.approx($expected, $tolerance)",
                      .rtol = {"rel=$value", 1},
                      .atol = {"abs=$value", 2},
                      .written = KnobsToWrite::rtol_with_atol,
                      .in_log = {.is_an_operand = true},
                      .advice = {.rule = {.combine = Combine::max}},
                      .edits = {.home = "pytest", .takes_none = true}};
  // Its default of abs=1e-12 would hide an error far larger than an exact comparison needs.
  Syntax switched = approx;
  switched.id = "pytest.no_longer_exact";
  switched.written = KnobsToWrite::both;
  return {read_pytest_approx, {approx, switched}};
}

}  // namespace nearmiss
