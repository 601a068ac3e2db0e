// PyTorch's messages up to 1.10, and gradcheck.

#include "assertions/families/all.hpp"
#include "assertions/values.hpp"
#include "support/pattern.hpp"

namespace nearmiss {
namespace {

Comparison with_tolerance(std::string_view rtol, std::string_view atol) {
  return {.family = "torch.assertEqual",
          .tolerance = {.atol = parse_number(atol), .rtol = parse_number(rtol)}};
}

/// The one pair that these messages show is the one with the largest difference.
void add_worst_pair(Comparison& comparison, std::string_view actual, std::string_view expected) {
  if (const auto pair = parse_pair(actual, expected)) comparison.mismatches.push_back(*pair);
  comparison.lists_all = comparison.mismatched == 1 && !comparison.mismatches.empty();
}

Reading read_margin_of_error(std::string_view text) {
  static const Pattern kHead(
      R"(With rtol={num} and atol={num}, found {num} element\(s\) \(out of {num}\))");
  static const Pattern kWorst(R"(greatest difference was {num}(?: \({num} vs\. {num}\))?)");
  const Match head = kHead.find(text);
  const Match worst = kWorst.find(text);
  Comparison comparison = with_tolerance(head[1], head[2]);
  comparison.mismatched = parse_count(head[3]);
  comparison.total = parse_count(head[4]);
  comparison.max_abs = parse_exact(worst[1]);
  comparison.non_finite = count_before(text, " nan comparisons") > 0;
  comparison.integers = contains(text, " different element(s)");
  // A failure of the real parts hides that of the imaginary ones.
  comparison.hides_more = contains(text, "Real parts failed");
  add_worst_pair(comparison, worst[2], worst[3]);
  return comparison;
}

Reading read_gradcheck(std::string_view text) {
  static const Pattern kLargest(R"(max per-element difference \(slow mode\) is: {num})");
  Comparison comparison{.family = "torch.gradcheck",
                        .max_abs = parse_exact(kLargest.find(text)[1]),
                        .hides_more = true};
  const std::string_view numerical = before(after(text, "numerical:"), "analytical:");
  const std::string_view analytical = before(after(text, "analytical:"), ")");
  add_elements(comparison,
               pair_up(parse_values(analytical), parse_values(numerical), Digits::decimals(4)),
               false);
  return comparison;
}

Reading read_legacy(const Message& message) {
  const std::string_view text = message.text;
  if (contains_any(text, {"exceeded the margin of error", " different element(s) (out of"})) {
    return read_margin_of_error(text);
  }
  if (contains(text, "Jacobian") && contains(text, "mismatch for output"))
    return read_gradcheck(text);

  static const Pattern kScalars(
      R"(Comparing (?:the \w+ part )?{num} and {num} gives a difference of {num}, but the allowed )"
      R"(difference with rtol={num} and atol={num})");
  if (const Match match = contains(text, "gives a difference") ? kScalars.find(text) : Match{}) {
    if (!is_float_literal(match[1]) && !is_float_literal(match[2])) return NotNumeric{};
    Comparison comparison = with_tolerance(match[4], match[5]);
    add_only_pair(comparison, parse_pair(match[1], match[2]));
    return comparison;
  }

  static const Pattern kLocations(
      R"(Not within tolerance rtol={num} atol={num} at input\[[^\]]*\] \({num} vs\. {num}\))"
      R"((?: and (\d+) other locations \({num}%)?)");
  const Match match = contains(text, "Not within tolerance") ? kLocations.find(text) : Match{};
  if (!match) return Unrecognised{};
  Comparison comparison = with_tolerance(match[1], match[2]);
  comparison.family = "torch.assert_close";
  if (const auto others = parse_count(match[5])) comparison.mismatched = *others + 1;
  if (const auto percent = parse_number(match[6])) comparison.mismatched_share = *percent / 100;
  add_worst_pair(comparison, match[3], match[4]);
  return comparison;
}

}  // namespace

Family torch_legacy_family() {
  return {read_legacy,
          {{.id = "torch.gradcheck",
            .calls = {"gradcheck", "gradgradcheck"},
            .form = "gradcheck(function, inputs, $tolerance)",
            .atol = {"atol=$value"}}}};
}

}  // namespace nearmiss
