// EXPECT_NEAR and ASSERT_NEAR, also as ONNX Runtime's checker calls them.

#include <fmt/format.h>

#include "assertions/families/all.hpp"
#include "assertions/values.hpp"
#include "support/pattern.hpp"

namespace nearmiss {
namespace {

constexpr PassRule kRule{.scale = Scale::larger, .in_double = true};

struct Evaluated {
  std::string_view expression;
  std::string_view value;
};

/// The lines `x evaluates to 1,`: the two operands, then the tolerance.
std::vector<Evaluated> evaluations(std::string_view text) {
  constexpr std::string_view kVerb = " evaluates to ";
  std::vector<Evaluated> found;
  for (const std::string_view line : split(text, "\n")) {
    const size_t at = line.rfind(kVerb);
    if (at == kNotFound) continue;
    std::string_view expression = trim(line.substr(0, at));
    consume(expression, "The abs_error parameter ");
    found.push_back({expression, before(before(line.substr(at + kVerb.size()), ","), " ")});
  }
  found.resize(3);
  return found;
}

Reading read_near(const Message& message) {
  const std::string_view text = message.text;
  if (!contains(text, "The difference between ")) return Unrecognised{};
  static const Pattern kHead(R"( is {num}, (?:where|which exceeds(?: (.*), where)?))");
  const Match head = kHead.find(text);
  if (!head && !contains(text, "which exceeds")) return Unrecognised{};
  const std::vector<Evaluated> parts = evaluations(text);
  const std::string_view written = head[2].empty() ? parts[2].expression : head[2];

  Comparison comparison{.family = "gtest.near", .rule = kRule, .max_abs = parse_exact(head[1])};
  // A literal is the tidier figure, unless an `f` suffix has rounded it.
  const bool is_plain = parse_number(written) && is_digit(written.back());
  comparison.tolerance.atol =
      parse_number(is_plain || parts[2].value.empty() ? written : parts[2].value);
  add_only_pair(comparison, parse_pair(parts[0].value, parts[1].value));
  if (!comparison.mismatches.empty()) comparison.mismatches.front().slack = 0;

  if (message.passes_through({"providers/checkers.cc"}) && written == "tolerance") {
    comparison.family = "onnxruntime";
    comparison.tolerance_is_computed = true;
    return comparison;
  }
  if (!parse_number(written) && comparison.tolerance.atol > 0) {
    comparison.tolerance_expression = written;
    for (Pair& pair : comparison.mismatches) pair.allowed = comparison.tolerance.atol;
  }
  if (!parts[1].expression.empty()) {
    comparison.call =
        fmt::format("EXPECT_NEAR({}, {}, {})", parts[0].expression, parts[1].expression, written);
  }
  return comparison;
}

}  // namespace

Family gtest_near_family() {
  return {read_near,
          {{.id = "gtest.near",
            .language = Language::cpp,
            .calls = {"EXPECT_NEAR", "ASSERT_NEAR"},
            .form = "EXPECT_NEAR($actual, $expected, $tolerance)",
            .atol = {"$value", 2},
            .advice = {.rule = kRule}},
           {.id = "onnxruntime",
            .language = Language::cpp,
            .form = "test.SetOutputAbsErr(\"Y\", $tolerance);",
            .atol = {"$value"},
            .takes_arguments = false,
            .advice = {.note = "Set this on the test's own tester, for the output that failed."}}}};
}

}  // namespace nearmiss
