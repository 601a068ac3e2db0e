#include "assertions/decimal_comma.hpp"

#include "support/pattern.hpp"
#include "support/text.hpp"

namespace nearmiss {

std::string with_decimal_points(std::string_view text) {
  static const Pattern kEvidence(
      R"((?m)(?:\bis:? |evaluates to |[aA]ctual: \{? ?|\bvs |values: \w+\( |expansion:\n +|\w\{))"
      R"(-?(?:0,\d+|\d+(?:\.\d{3})*,(?:\d{1,2}|\d{4,}|\d+e[-+]\d+))f?(?:[ }]|[,.](?:\s|$)|$))");
  // An index such as `m(0,1)` or `m[0,1]` follows its name without a space.
  static const Pattern kNumber(R"((?:\s\(?|\{)(-?\d+(?:\.\d{3})*,\d+)(,\d)?)");
  if (!kEvidence.occurs_in(text)) return std::string(text);
  std::string pointed;
  size_t copied = 0;
  for (const Match& match : kNumber.find_all(text)) {
    if (!match[2].empty()) continue;
    const size_t at = offset_in(text, match[1]);
    pointed.append(text.substr(copied, at - copied));
    pointed += replace_all(replace_all(match[1], ".", ""), ",", ".");
    copied = at + match[1].size();
  }
  return pointed.append(text.substr(copied));
}

}  // namespace nearmiss
