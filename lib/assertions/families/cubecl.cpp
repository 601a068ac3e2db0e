// cubecl's assert_equals_approx. Several functions share these words, and the epsilon that they
// print may be scaled by the dtype, so advice is a factor on the test's own.

#include <algorithm>
#include <cmath>

#include "assertions/families/all.hpp"
#include "assertions/values.hpp"
#include "support/pattern.hpp"

namespace nearmiss {
namespace {

Reading read_cubecl(const Message& message) {
  const std::string_view text = message.text;
  if (!contains(text, "Values differ more than epsilon")) return Unrecognised{};
  static const Pattern kFirst(
      R"(actual={num}, expected={num}(?:, difference=\S+, epsilon={num})?)");
  static const Pattern kArrays(R"(\n *actual: (\[.*)\n *expected: (\[.*))");
  const Match first = kFirst.find(text);
  Comparison comparison{.family = "cubecl",
                        .rule = {.strict = true},
                        .tolerance = {.atol = parse_number(first[3])},
                        .tolerance_expression = "epsilon"};
  if (const Match arrays = kArrays.find(text)) add_operands(comparison, arrays[1], arrays[2]);
  if (const auto pair = parse_pair(first[1], first[2]); pair && comparison.mismatches.empty()) {
    comparison.mismatches.push_back(*pair);
  }
  // Taking the bound to be unscaled is safe for every variant; this one is known to scale.
  const bool scales = contains(text, "epsilon: index=") || contains(message.test, "binary");
  for (Pair& pair : comparison.mismatches) {
    if (!comparison.tolerance.atol) break;
    pair.allowed =
        *comparison.tolerance.atol * (scales ? std::max(std::abs(pair.expected), 1.0) : 1.0);
  }
  // Before 0.7 a negative value got no scaling, which shows if the scaled bound would have passed.
  if (std::ranges::all_of(comparison.mismatches,
                          [](const Pair& pair) { return pair.largest_gap() < pair.allowed; })) {
    for (Pair& pair : comparison.mismatches) {
      if (pair.expected < 0) pair.allowed = comparison.tolerance.atol;
    }
  }
  return comparison;
}

}  // namespace

Family cubecl_family() {
  return {read_cubecl,
          {{.id = "cubecl",
            .language = Language::rust,
            .atol = {"$value"},
            .takes_arguments = false,
            .advice = {.note = "The epsilon is the last argument of `assert_equals_approx`."}}}};
}

}  // namespace nearmiss
