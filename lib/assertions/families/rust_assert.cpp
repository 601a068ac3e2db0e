// Rust's assert_eq! on floats, on arrays and on records that hold floats.

#include "assertions/equality.hpp"
#include "assertions/families/all.hpp"
#include "assertions/values.hpp"
#include "support/pattern.hpp"

namespace nearmiss {
namespace {

Reading read_assert_eq(const Message& message) {
  const std::string_view text = message.text;
  if (contains(text, "left != right")) return NotNumeric{};
  if (!contains(text, "left == right") && !text.starts_with("left: ")) return Unrecognised{};
  static const Pattern kQuoted(R"((?s)left: `(.*?)`,\s*right: `([^`]*))");
  static const Pattern kPlain(R"((?s)\bleft: (.*?)\n *right: (.*?)(?:\n\n|\n\S|$))");
  // The pretty_assertions crate shows a diff, of which this takes the first changed line.
  static const Pattern kDiff(R"(\n *<(.*)\n *>(.*))");
  const bool is_diff = contains(text, "Diff < left / right >");
  const Match operands = (is_diff                     ? kDiff
                          : contains(text, "left: `") ? kQuoted
                                                      : kPlain)
                             .find(text);
  const bool is_scalar = !is_diff && parse_number(operands[1]);
  auto comparison = compare_exactly(operands[1], operands[2],
                                    is_scalar ? "rust.assert_eq" : "rust.assert_eq_nested");
  if (comparison && is_diff) comparison->hides_more = true;
  // Durations print as floats too.
  if (!comparison || trim(operands[1]).ends_with('s')) return NotNumeric{};
  return *comparison;
}

}  // namespace

Family rust_assert_family() {
  return {
      read_assert_eq,
      {{.id = "rust.assert_eq",
        .language = Language::rust,
        .calls = {"assert_eq"},
        .advice = {.replacement = "approx.no_longer_exact",
                   .note = "The macro is from the `approx` crate."}},
       {.id = "rust.assert_eq_nested",
        .language = Language::rust,
        .advice = {.replacement = "approx.no_longer_exact",
                   .note = "The macro is from the `approx` crate; for arrays, compare slices."}}}};
}

}  // namespace nearmiss
