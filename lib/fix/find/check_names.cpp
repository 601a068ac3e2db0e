#include "fix/find/check_names.hpp"

#include <algorithm>

#include "support/pattern.hpp"
#include "support/words.hpp"

namespace nearmiss::fix {
namespace {

bool means_closeness(const std::string& word) {
  static const Pattern kWord(R"((?:close|equals?|^(?:is)?near(?:ly)?|approx(?:eq|imately)?)\d*$)");
  return kWord.occurs_in(word) && word != "enclose";
}

bool means_checking(const std::string& word) {
  static const Pattern kWord(
      R"(^(?:assert|verif|compare|(?:do)?test|check(?:$|[^p])|(?:expects?|require|within)\d*$)|)"
      R"((?:assert|check)$)");
  return kWord.occurs_in(word) || means_closeness(word);
}

}  // namespace

bool sounds_like_a_check(std::string_view name) {
  return std::ranges::any_of(words_of(name), means_checking);
}

bool sounds_like_a_comparison(std::string_view name) {
  const std::vector<std::string> words = words_of(name);
  return !words.empty() && (means_closeness(words.back()) || words.front() == "within" ||
                            (words.back() == "eq" && sounds_like_a_check(name)));
}

}  // namespace nearmiss::fix
