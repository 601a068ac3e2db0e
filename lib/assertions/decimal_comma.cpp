#include "assertions/decimal_comma.hpp"

#include <vector>

#include "support/pattern.hpp"
#include "support/text.hpp"
#include "support/text_edit.hpp"

namespace nearmiss {

std::string with_decimal_points(std::string_view text) {
  // "max diff: 2,5e-06" and "0,25" can be nothing else, wherever they stand.
  static const Pattern kAnywhere(R"(\s-?(?:\d+,\d+e[-+]\d|\d+,\d{7}|0,\d\d+\b(?:[^,]|$)))");
  // "Which is: 1,5" is one value, where "at 1,5" is two.
  static const Pattern kAsAValue(
      R"((?m)(?:\bis:? |evaluates to |[aA]ctual: \{? ?|\bvs |values: \w+\( |expansion:\n +|\w\{))"
      R"(-?(?:0,\d+|\d+(?:\.\d{3})*,(?:\d{1,2}|\d{4,}|\d+e[-+]\d+))f?(?:[ }]|[,.](?:\s|$)|$))");
  // An index such as `m(0,1)` or `m[0,1]` follows its name without a space.
  static const Pattern kNumber(R"((?:\s\(?|\{)(-?\d+(?:\.\d{3})*,\d+)(,\d)?)");
  if (!kAnywhere.occurs_in(text) && !kAsAValue.occurs_in(text)) return std::string(text);
  std::vector<TextEdit> edits;
  for (const Match& match : kNumber.find_all(text)) {
    if (!match[2].empty()) continue;
    edits.push_back({offset_in(text, match[1]), match[1].size(),
                     replace_all(replace_all(match[1], ".", ""), ",", ".")});
  }
  return apply_edits(text, edits);
}

}  // namespace nearmiss
