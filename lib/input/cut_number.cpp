#include "input/cut_number.hpp"

#include "support/pattern.hpp"
#include "support/text.hpp"

namespace nearmiss {

bool ends_inside_a_number(std::string_view line, LineEnd end) {
  static const Pattern kAnyNumber(R"(\b\d[\d_]*\.?\d*(?:[eE][-+]?\d*)?$)");
  // Digits that are lost change a number little, unless they are those of an exponent.
  static const Pattern kMayLackExponent(R"([^\w.](?:[1-9](?:\.\d*)?(?:[eE][-+]?\d?)?|0\.?)$)");
  static const Pattern kOpenExponent(R"(\b\d+(?:\.\d*[eE]|(?:\.\d*)?[eE][-+])$)");
  constexpr size_t kLongestNumber = 400;
  if (line.size() > kLongestNumber) line.remove_prefix(line.size() - kLongestNumber);
  if (end == LineEnd::cut) return kAnyNumber.occurs_in(line);
  if (end == LineEnd::doubtful) return kMayLackExponent.occurs_in(line);
  return line.size() > 2 && !is_letter(line[line.size() - 3]) &&
         contains("eE+-", line.substr(line.size() - 1)) && kOpenExponent.occurs_in(line);
}

}  // namespace nearmiss
