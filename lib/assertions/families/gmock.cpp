// gmock's floating-point matchers. For a container it explains only the first bad element.

#include <cmath>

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
  if (!index.empty()) expectation = after(expectation, "element #" + std::string(index) + " ");
  return kMatcher.find(expectation);
}

Reading read_gmock(const Message& message) {
  const std::string_view text = message.text;
  const size_t split_at = text.find("Actual: ");
  if (split_at == kNotFound || text.find("Expected: ") > split_at) return Unrecognised{};
  const std::string_view expectation = after(text.substr(0, split_at), "Expected: ");
  const std::string_view actual = after(text, "Actual: ");
  if (starts_with_any(expectation, {"equals {", "is equal to {"})) {
    auto exact = compare_exactly(braced(actual), braced(expectation), Digits::significant(6));
    if (!exact) return NotNumeric{};
    exact->family = "gmock.container_equal";
    return *exact;
  }
  if (!contains_any(expectation, {"is approximately ", "almost-equal pair"})) return Unrecognised{};

  static const Pattern kDistance(R"(which is {num} from {num})");
  static const Pattern kPair(R"(value pair \({num}, {num}\))");
  const Match matcher = matcher_for(expectation, actual);
  const Match distance = kDistance.find(actual);
  const bool is_container = actual.starts_with('{');
  Comparison comparison{.family = matcher ? "gmock.near" : "gmock.pointwise",
                        .rule = {.scale = Scale::larger},
                        .tolerance = {.atol = parse_number(matcher[2])}};
  if (contains(actual, "(of type float)")) comparison.dtype = Dtype::f32;
  if (contains(actual, "(of type double)")) comparison.dtype = Dtype::f64;

  const auto gap = parse_significant(distance[1], 6);
  const auto from = parse_number(distance[2]);
  const Match pair = kPair.find(actual);
  if (gap && from) {
    // The distance has six digits of its own, which the operands' difference has not.
    add_only_pair(comparison, Pair{*from + gap->value, *from, gap->slack + ulp(*from, Dtype::f64)});
  } else if (pair) {
    add_only_pair(comparison, parse_pair(pair[1], pair[2], Digits::significant(6)));
  } else if (!is_container) {
    add_only_pair(comparison, parse_pair(before(before(actual, " "), "\n"), matcher[1],
                                         Digits::significant(6)));
  }
  if (is_container) {
    comparison.lists_all = false;
    if (matcher) return comparison;
    const std::vector<Pair> elements = pair_up(
        parse_values(braced(actual)), parse_values(braced(expectation)), Digits::significant(6));
    for (const Pair& element : elements) {
      (element.gap() > element.slack ? comparison.mismatches : comparison.samples)
          .push_back(element);
    }
  }
  return comparison;
}

}  // namespace

Family gmock_family() {
  return {read_gmock,
          {{.id = "gmock.near",
            .language = Language::cpp,
            .form = "$matcher($expected, $tolerance)",
            .atol = {"$value"},
            .takes_arguments = false},
           {.id = "gmock.pointwise",
            .language = Language::cpp,
            .form = "Pointwise($matcher($tolerance), $expected)",
            .atol = {"$value"},
            .takes_arguments = false},
           {.id = "gmock.container_equal",
            .language = Language::cpp,
            .replacement = "gmock.pointwise"}}};
}

}  // namespace nearmiss
