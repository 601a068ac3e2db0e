#include "support/words.hpp"

#include <algorithm>

namespace nearmiss {
namespace {

bool starts_a_word(std::string_view name, size_t at) {
  if (!is_upper(name[at])) return false;
  const char previous = name[at - 1];
  const bool lower_follows = at + 1 < name.size() && is_lower(name[at + 1]);
  if (is_digit(previous)) return name[at] != 'D' || lower_follows;
  if (previous == 'D' && at >= 2 && is_digit(name[at - 2])) return true;
  if (previous == 'B' && name.substr(at).starts_with("Float")) return false;
  return is_lower(previous) || lower_follows;
}

}  // namespace

std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words;
  words.reserve(name.size() / 4);
  size_t start = 0;
  for (size_t at = 0; at <= name.size(); ++at) {
    const bool separates = at == name.size() || !(is_letter(name[at]) || is_digit(name[at]));
    if (!separates && (at == start || !starts_a_word(name, at))) continue;
    if (at > start) words.push_back(lower(name.substr(start, at - start)));
    start = separates ? at + 1 : at;
  }
  return words;
}

bool has_word(std::string_view name, Literals words) {
  return std::ranges::any_of(words_of(name),
                             [&](const std::string& word) { return is_one_of(word, words); });
}

bool has_phrase(const std::vector<std::string>& words, std::string_view phrase) {
  return !std::ranges::search(words, words_of(phrase)).empty();
}

}  // namespace nearmiss
