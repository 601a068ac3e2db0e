#include "source/tolerance_names.hpp"

#include <algorithm>

#include "support/pattern.hpp"
#include "support/words.hpp"

namespace nearmiss::source {

bool sounds_like_a_tolerance(std::string_view name) {
  static const Pattern kWord(
      R"(^(?:tol|ulp|thresh|(?:abs|rel|mach)?eps)|(?:tol|tolerance|ulp|^prec|^precision)s?\d*$)");
  return std::ranges::any_of(words_of(name),
                             [](const std::string& word) { return kWord.occurs_in(word); });
}

}  // namespace nearmiss::source
