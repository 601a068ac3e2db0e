// EXPECT_EQ, EXPECT_FLOAT_EQ and EXPECT_DOUBLE_EQ, which share their words, and EXPECT_LE and
// EXPECT_LT as bounds on an error.

#include <algorithm>

#include <fmt/format.h>

#include "assertions/bounds.hpp"
#include "assertions/equality.hpp"
#include "assertions/families/all.hpp"
#include "assertions/values.hpp"
#include "support/pattern.hpp"

namespace nearmiss {
namespace {

struct PrintedOperand {
  std::string_view expression;
  std::string_view value;
};

/// `Which is:` is left out where the value reads like the expression.
PrintedOperand operand(std::string_view expression, std::string_view value) {
  return {trim(expression), trim(value.empty() ? expression : value)};
}

/// EXPECT_EQ prints 6 digits, FLOAT_EQ 8 and DOUBLE_EQ 17, and each drops trailing zeros.
int digits_of(const PrintedOperand& first, const PrintedOperand& second) {
  const int shown = std::max(significant_digits(first.value), significant_digits(second.value));
  if (shown > 9) return 17;
  return shown > 6 ? 8 : 6;
}

Reading read_equality(const PrintedOperand& first, const PrintedOperand& second) {
  static const Pattern kFloating(R"(\b(?:double|float)\b|\d\.\d)");
  const std::string call = fmt::format("EXPECT_EQ({}, {})", first.expression, second.expression);
  const int digits = digits_of(first, second);
  std::optional<Comparison> comparison;
  const auto pair = parse_pair(first.value, second.value, Digits::significant(digits));
  if (!pair && !contains(first.value, "-byte object")) {
    comparison = compare_streamed(first.value, second.value);
  } else if (pair) {
    if (!is_float_literal(first.value) && !is_float_literal(second.value) &&
        !kFloating.occurs_in(call)) {
      return Unrecognised{};
    }
    comparison =
        Comparison{.family = "gtest.equal", .rule = {.scale = Scale::larger}, .call = call};
    add_only_pair(*comparison, pair);
    if (digits == 8) {
      comparison->dtype = Dtype::f32;
      comparison->dtype_source = DtypeSource::values;
    }
  }
  // Two status codes or counts may come with a message of the project's own.
  if (!comparison) return Unrecognised{};
  return *comparison;
}

/// A matrix prints a row to a line, and both operands have as many.
Reading read_equality_of_rows(std::string_view text) {
  constexpr std::string_view kLabel = "Which is: ";
  const std::string_view above = before(after(text, kLabel), kLabel);
  const std::string_view below = after(after(text, kLabel), kLabel);
  const std::vector<std::string_view> first = split(above, "\n");
  const std::vector<std::string_view> second = split(below, "\n");
  // The second expression and the indent of its label stand between them.
  constexpr size_t kBetween = 2;
  if (first.size() <= kBetween + 1 || second.size() + kBetween < first.size())
    return Unrecognised{};
  const size_t last = first.size() - kBetween - 1;
  return read_equality(
      operand("", above.substr(0, offset_in(above, first[last]) + first[last].size())),
      operand("", below.substr(0, offset_in(below, second[last]) + second[last].size())));
}

Reading read_ordering(const Match& match) {
  PrintedOperand small{match[1], match[4]};
  PrintedOperand large{match[3], match[5]};
  const bool reversed = match[2].starts_with('>');
  if (reversed) std::swap(small, large);
  const bool strict = match[2].size() == 1;
  const auto low = parse_significant(small.value, 6);
  const auto high = parse_significant(large.value, 6);
  if (!low || !high) return NotNumeric{};
  if (const auto floor = similarity_bound(*high, low->value, strict, large.expression))
    return *floor;
  const std::string both = fmt::format("{} {}", small.expression, large.expression);
  const bool is_error = reversed
                            ? speaks_of_an_error(small.expression)
                            : is_tiny_limit(high->value, 1e-3, both) || speaks_of_an_error(both);
  if (!is_error || is_written_limit(small.expression)) return NotNumeric{};
  Comparison comparison = error_bound(*low, high->value, strict, small.expression);
  // A norm of an image's difference is a whole number, and still an error.
  comparison.integers = !is_float_literal(small.value) && !is_float_literal(large.value);
  comparison.family = reversed ? kBound : "gtest.less";
  comparison.call =
      fmt::format("EXPECT_{}({}, {})", strict ? "LT" : "LE", small.expression, large.expression);
  if (!parse_number(large.expression) && !is_identifier(large.expression) && high->value > 0)
    comparison.tolerance_expression = large.expression;
  return comparison;
}

Reading read_comparison(const Message& message) {
  const std::string_view text = message.text;
  if (!contains(text, "Expected")) return Unrecognised{};
  static const Pattern kEquality(
      R"(Expected equality of these values:\n(.*)(?:\n *Which is: (.*))?\n(.*)(?:\n *Which is: (.*))?)");
  static const Pattern kEquality18(
      R"(Expected: (.*)(?:\n *Which is: (.*))?\n *To be equal to: (.*)(?:\n *Which is: (.*))?)");
  static const Pattern kEquality17(
      R"(Value of: (.*)(?:\n *Actual: (.*))?\n *Expected: (.*)(?:\n *Which is: (.*))?)");
  static const Pattern kOrdering(
      R"(Expected: \((.*)\) ([<>]=?) \((.*)\),?\s+[aA]ctual: {num} vs {num})");
  if (const Match match = kOrdering.find(text)) return read_ordering(match);
  if (Reading rows = read_equality_of_rows(text); std::holds_alternative<Comparison>(rows))
    return rows;
  for (const Pattern* wording : {&kEquality, &kEquality18, &kEquality17}) {
    const Match match = wording->find(text);
    if (!match) continue;
    // EXPECT_TRUE reads like the oldest wording, and may carry a message of the project's own.
    if (starts_with_any(match[2], {"false", "true"}) && wording == &kEquality17) break;
    return read_equality(operand(match[1], match[2]), operand(match[3], match[4]));
  }
  return Unrecognised{};
}

}  // namespace

Family gtest_compare_family() {
  return {read_comparison,
          {{.id = "gtest.equal",
            .language = Language::cpp,
            .calls = {"EXPECT_FLOAT_EQ", "ASSERT_FLOAT_EQ", "EXPECT_DOUBLE_EQ", "ASSERT_DOUBLE_EQ",
                      "EXPECT_EQ", "ASSERT_EQ"},
            .advice = {.replacement = "gtest.near"}},
           {.id = "gtest.less",
            .language = Language::cpp,
            .calls = {"EXPECT_LE", "ASSERT_LE", "EXPECT_LT", "ASSERT_LT"},
            .form = "EXPECT_LE(error, $tolerance)",
            .rtol = {"$value", 1},
            .atol = {"$value", 1}}}};
}

}  // namespace nearmiss
