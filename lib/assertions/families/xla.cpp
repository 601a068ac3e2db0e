// XLA's literal comparison. It lists the mismatches with the largest relative errors, worst first.

#include <algorithm>

#include "assertions/families/all.hpp"
#include "assertions/values.hpp"
#include "numeric/dtype_names.hpp"
#include "support/pattern.hpp"

namespace nearmiss {
namespace {

/// Values are printed with just enough digits for their type.
int digits_of(std::optional<Dtype> dtype) {
  if (dtype == Dtype::bf16 || dtype == Dtype::f8) return 4;
  return dtype == Dtype::f16 ? 5 : 9;
}

Reading read_xla(const Message& message) {
  const std::string_view text = message.text;
  if (!contains(text, "Mismatch count ")) return Unrecognised{};
  static const Pattern kHead(
      R"(Mismatch count {num} \(.*?\) in shape (\w+)\[.*? \({num} elements\), abs bound {num}, rel bound {num})");
  static const Pattern kRow(
      R"(actual +(.+?), expected +(.+?), index \{.*?\}, rel error +{num}, abs error +{num})");
  const Match head = kHead.find(text);
  Comparison comparison{.family = "xla",
                        .rule = {.combine = Combine::max, .in_double = true},
                        .tolerance = {.atol = parse_number(head[4]), .rtol = parse_number(head[5])},
                        .mismatched = parse_count(head[1]),
                        .total = parse_count(head[3]),
                        .non_finite = contains(text, "nan mismatches"),
                        .dtype = dtype_named(head[2])};
  for (const Match& row : kRow.find_all(text)) {
    const auto relative = parse_significant(row[3], 3);
    const auto absolute = parse_significant(row[4], 3);
    if (!comparison.max_rel) comparison.max_rel = relative;
    if (const auto pair =
            parse_pair(row[1], row[2], Digits::significant(digits_of(comparison.dtype)))) {
      comparison.mismatches.push_back(*pair);
    } else if (relative && absolute) {  // complex
      const double size = absolute->value / relative->value;
      comparison.mismatches.push_back({size + absolute->value, size, absolute->slack});
    }
  }
  comparison.lists_all = comparison.mismatched == comparison.mismatches.size();
  comparison.hides_more = text.find("Mismatch count ") != text.rfind("Mismatch count ");
  return comparison;
}

}  // namespace

Family xla_family() {
  return {read_xla,
          {{.id = "xla",
            .language = Language::cpp,
            .form = "ErrorSpec{$atol, $rtol}",
            .rtol = {"$value"},
            .atol = {"$value"},
            .written = KnobsToWrite::both,
            .takes_arguments = false}}};
}

}  // namespace nearmiss
