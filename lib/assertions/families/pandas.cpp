// pandas.testing. It prints no tolerance, and of a frame only the first column that differs.

#include "assertions/families/all.hpp"
#include "assertions/values.hpp"
#include "support/brackets.hpp"
#include "support/echoed_call.hpp"
#include "support/pattern.hpp"

namespace nearmiss {
namespace {

constexpr PassRule kPandasRule{.combine = Combine::max, .scale = Scale::larger};

Tolerance pandas_tolerance_in(std::string_view source) {
  for (const std::string_view call : {"assert_frame_equal", "assert_series_equal"}) {
    const EchoedCall echoed = first_call_of(call, source);
    if (echoed.arguments.empty() || !source.ends_with(')') ||
        contains(source, "check_less_precise"))
      continue;
    const std::string_view atol = echoed.value_of("atol");
    const std::string_view rtol = echoed.value_of("rtol");
    return {.atol = atol.empty() ? 1e-8 : parse_number(atol),
            .rtol = rtol.empty() ? 1e-5 : parse_number(rtol)};
  }
  return {};
}

bool gives_a_tolerance(std::string_view source) {
  const std::string call = replace_all(source, " ", "");
  return contains_any(call, {"rtol=", "atol=", "check_exact=False"}) &&
         !contains(call, "check_exact=True");
}

/// Once it has a tolerance, pandas applies it to integer columns and to the index too. A series
/// whose index is counted from 0, or is no number, loses nothing by that.
bool has_nothing_exact_beside_it(std::string_view text) {
  static const Pattern kHarmless(R"(^\[(?:0(?:, \d{1,2})*\]|[A-Za-z']|\d{4}-))");
  return !contains(text, "DataFrame") && kHarmless.occurs_in(operand_after(text, "[index]:"));
}

/// An index of floats prints its class and its dtype around the list.
std::string_view values_after(std::string_view text, std::string_view label) {
  const std::string_view operand = operand_after(text, label);
  const bool is_of_floats =
      contains(before(operand, "["), "Index(") && contains(operand, "dtype='float");
  return is_of_floats ? bracketed(operand, operand.find('[')) : operand;
}

Reading read_pandas(const Message& message) {
  const std::string_view text = message.text;
  static const Pattern kScalar(R"(expected {num} but got {num}, with rtol={num}, atol={num})");
  if (const Match match = contains(text, ", with rtol=") ? kScalar.find(text) : Match{}) {
    Comparison comparison{
        .family = "pandas",
        .rule = kPandasRule,
        .tolerance = {.atol = parse_number(match[4]), .rtol = parse_number(match[3])}};
    add_only_pair(comparison, parse_pair(match[2], match[1], Digits::decimals(5)));
    return comparison;
  }
  if (!contains(text, " are different") ||
      !contains_any(text, {"[left]:", "values are different"})) {
    return Unrecognised{};
  }
  static const Pattern kShare(R"(values are different \({num} %\))");
  const auto percent = parse_number(kShare.find(text)[1]);
  const std::string_view left = values_after(text, "[left]:");
  const std::string_view right = values_after(text, "[right]:");
  const Values values = parse_values(left);
  // Labels, dates and strings have more than commas between their digits.
  if (!percent || values.skeleton.find_first_not_of("[],#") != kNotFound) return NotNumeric{};

  Comparison comparison{.family = "pandas",
                        .rule = kPandasRule,
                        .tolerance = pandas_tolerance_in(message.source()),
                        .mismatched_share = *percent / 100,
                        .hides_more = contains(text, "DataFrame")};
  if (contains(replace_all(message.source(), " ", ""), "check_exact=True")) {
    comparison.family = "pandas.exact";
    comparison.tolerance = kExact;
  }
  comparison.integers = !left.empty() && !values.has_floats && !parse_values(right).has_floats;
  add_operands(comparison, left, right);
  // The lists are cut after 100 elements, and the first difference may come later.
  static const Pattern kFirst(R"(At positional index \d+, first diff: (.+) != (.+))");
  const Match first = kFirst.find(text);
  if (comparison.mismatches.empty())
    comparison.mismatches = pair_up(parse_values(first[1]), parse_values(first[2]));
  if (contains_any(before(text, " are different"), {"Index", ".index", ".columns"})) {
    // An index is compared exactly unless the call gives a tolerance.
    comparison.family = "pandas.all_exact";
    if (!gives_a_tolerance(message.source())) comparison.tolerance = kExact;
    if (comparison.mismatches.empty()) add_operands(comparison, left, right);
  } else if (!gives_a_tolerance(message.source()) && !has_nothing_exact_beside_it(text)) {
    comparison.family =
        comparison.family == "pandas" ? "pandas.with_exact_parts" : "pandas.all_exact";
  }
  return comparison;
}

}  // namespace

Family pandas_family() {
  const Syntax inexact{.id = "pandas",
                       .calls = {"assert_frame_equal", "assert_series_equal"},
                       .form = "assert_series_equal($actual, $expected, $tolerance)",
                       .rtol = {"rtol=$value"},
                       .atol = {"atol=$value"}};
  // Both defaults come into force with the switch, so both are written.
  Syntax switched = inexact;
  switched.id = "pandas.no_longer_exact";
  switched.written = KnobsToWrite::both;
  switched.enabling_argument = "check_exact=False";
  switched.advice.rule = kPandasRule;
  const std::string keep_exact =
      "A tolerance holds for integer columns and the index too. Keep a second, exact assertion on "
      "`.index`, or on `.select_dtypes(exclude=\"floating\")` of a frame.";
  Syntax with_exact_parts = inexact;
  with_exact_parts.id = "pandas.with_exact_parts";
  with_exact_parts.advice.note = keep_exact;
  with_exact_parts.calls.clear();
  return {read_pandas,
          {inexact,
           switched,
           with_exact_parts,
           {.id = "pandas.all_exact", .advice = {.replacement = switched.id, .note = keep_exact}},
           {.id = "pandas.exact", .calls = inexact.calls, .advice = {.replacement = switched.id}}}};
}

}  // namespace nearmiss
