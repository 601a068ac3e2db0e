// Go's testify, which widens both values to float64 and prints them as they were; go-cmp; examples.

#include <cmath>

#include "assertions/equality.hpp"
#include "assertions/families/all.hpp"
#include "assertions/values.hpp"
#include "support/pattern.hpp"

namespace nearmiss {
namespace {

constexpr PassRule kTestify{.in_double = true};

/// The printed difference is then not that of the printed digits.
bool is_of_singles(const Pair& pair, std::string_view difference) {
  const double stated = std::abs(parse_number(difference).value_or(0));
  const Pair singles{round_to(pair.actual, Dtype::f32), round_to(pair.expected, Dtype::f32)};
  return stated == singles.gap() && stated != pair.gap();
}

Reading read_testify_equal(std::string_view text) {
  static const Pattern kOperands(R"(expected: (.*)\n\s*actual *: (.*))");
  const Match operands = kOperands.find(text);
  const std::string_view expected = operands[1];
  const std::string_view actual = operands[2];
  // A scalar has its type in front only where the two types differ.
  if (starts_with_any(actual, {"\"", "float32(", "float64("})) return NotNumeric{};
  const bool is_scalar = parse_number(actual) && parse_number(expected);
  const auto comparison =
      compare_floats_exactly(actual, expected, is_scalar ? "testify.equal" : kInHouse);
  return comparison ? Reading(*comparison) : NotNumeric{};
}

/// The lines of `cmp.Diff` that start with a minus, against those with a plus.
Reading read_cmp_diff(std::string_view text) {
  std::string minus;
  std::string plus;
  for (const std::string_view line : split(after(text, "\n"), "\n")) {
    if (starts_with_any(line, {"-", "+"})) (line[0] == '-' ? minus : plus).append(line.substr(1));
  }
  const bool got_is_first = contains(before(text, "\n"), "-got");
  auto comparison =
      compare_floats_exactly(got_is_first ? minus : plus, got_is_first ? plus : minus, kInHouse);
  if (!comparison) return NotNumeric{};
  // An option may allow some error, and the diff does not say so.
  comparison->tolerance = {};
  comparison->hides_more = true;
  return *comparison;
}

/// An example is compared as text, so each number is only as good as its last digit.
Reading read_go_example(std::string_view text) {
  const std::string got = "[" + std::string(before(after(text, "got:\n"), "\nwant:\n")) + "]";
  const std::string want = "[" + std::string(after(text, "\nwant:\n")) + "]";
  if (!compare_floats_exactly(got, want, kInHouse)) return NotNumeric{};
  Comparison comparison{.family = "go.example"};
  // Only a format that keeps every digit prints so many.
  constexpr int kAllDigits = 16;
  add_operands(comparison, got, want,
               Digits::of_stream(got, want).count >= kAllDigits ? Digits{} : Digits::decimals(0));
  return comparison;
}

Reading read_testify(const Message& message) {
  const std::string_view text = message.text;
  if (text.starts_with("got:\n") && contains(text, "\nwant:\n")) return read_go_example(text);
  if (text.starts_with("Not equal:")) return read_testify_equal(text);
  if (contains_any(before(text, "\n"), {"-want +got", "-want, +got", "-got +want", "-got, +want"}))
    return read_cmp_diff(text);
  if (!starts_with_any(text,
                       {"Max difference between ", "Relative error is too high", "Expected "}))
    return Unrecognised{};
  static const Pattern kDelta(
      R"(^Max difference between {num} and {num} allowed is {num}, but difference was {num})");
  static const Pattern kEpsilon(R"(^Relative error is too high: {num} \(expected\)\s+< {num})");
  static const Pattern kNan(R"(^Expected {num} with delta {num}, but was NaN)");
  Comparison comparison{.family = "testify.in_delta", .rule = kTestify};
  if (const Match delta = kDelta.find(text)) {
    comparison.tolerance.atol = parse_number(delta[3]);
    const std::optional<Pair> pair = parse_pair(delta[2], delta[1]);
    // Two whole numbers are counts, or times.
    if (pair && !is_float_literal(delta[1]) && !is_float_literal(delta[2]) &&
        !is_float_literal(delta[3]))
      return NotNumeric{};
    add_only_pair(comparison, pair);
    if (pair && is_of_singles(*pair, delta[4])) comparison.dtype = Dtype::f32;
  } else if (const Match epsilon = kEpsilon.find(text)) {
    comparison.family = "testify.in_epsilon";
    comparison.metric = Metric::bound;
    comparison.tolerance.rtol = parse_number(epsilon[1]);
    comparison.max_rel = parse_exact(epsilon[2]);
    // Newer versions of `InEpsilonSlice` name the first mismatch, at which they stop.
    comparison.hides_more = contains(text, "\tat index ");
  } else if (const Match nan = kNan.find(text)) {
    comparison.tolerance.atol = parse_number(nan[2]);
    add_only_pair(comparison, parse_pair("nan", nan[1]));
  } else {
    return Unrecognised{};
  }
  return comparison;
}

Syntax testify_call(const std::string& id, const std::string& name, bool is_relative) {
  return {.id = "testify." + id,
          .language = Language::other,
          .form = "assert." + name + "(t, $expected, $actual, $tolerance)",
          .rtol = {is_relative ? "$value" : ""},
          .atol = {is_relative ? "" : "$value"},
          .advice = {.rule = kTestify,
                     .note = "If this is `" + name + "Slice`, later elements may need more."}};
}

}  // namespace

Family testify_family() {
  Syntax scalar = testify_call("in_delta_of_scalars", "InDelta", false);
  scalar.advice.note.clear();
  return {
      read_testify,
      {testify_call("in_delta", "InDelta", false),
       testify_call("in_epsilon", "InEpsilon", true),
       scalar,
       {.id = "testify.equal", .language = Language::other, .advice = {.replacement = scalar.id}},
       {.id = "go.example",
        .language = Language::other,
        .atol = {"a format that hides a difference of $value"},
        .takes_arguments = false,
        .in_log = {.rule_is_unknown = true},
        .advice = {.note = "An example is compared as text, and has no tolerance."}}}};
}

}  // namespace nearmiss
