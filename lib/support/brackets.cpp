#include "support/brackets.hpp"

#include "support/text.hpp"

namespace nearmiss {
namespace {

/// The closing quote of a string that opens at `at`; `at` itself if none opens there.
inline size_t end_of_string(std::string_view text, size_t at) {
  const char quote = text[at];
  if (quote != '"' && quote != '\'') return at;
  // A quote that stays open this long is an apostrophe, a lifetime or a cut.
  constexpr size_t kLongestString = 400;
  for (size_t i = at + 1; i < text.size() && i - at < kLongestString && text[i] != '\n'; ++i) {
    if (text[i] == '\\') {
      ++i;
    } else if (text[i] == quote) {
      return i;
    }
  }
  return at;
}

int depth_change(char c) {
  if (c == '(' || c == '[' || c == '{') return 1;
  return c == ')' || c == ']' || c == '}' ? -1 : 0;
}

}  // namespace

size_t closing_bracket(std::string_view text, size_t open) {
  int depth = 0;
  for (size_t i = open; i < text.size(); i = end_of_string(text, i) + 1) {
    depth += depth_change(text[i]);
    if (depth == 0) return i;
  }
  return kNotFound;
}

std::string_view bracketed(std::string_view text, size_t open) {
  if (open >= text.size()) return {};
  const size_t close = closing_bracket(text, open);
  return text.substr(open, close == kNotFound ? close : close - open + 1);
}

size_t find_outside_brackets(std::string_view text, std::string_view mark) {
  int depth = 0;
  for (size_t i = 0; i < text.size(); i = end_of_string(text, i) + 1) {
    if (depth <= 0 && text[i] == mark.front() && text.substr(i).starts_with(mark)) return i;
    depth += depth_change(text[i]);
  }
  return kNotFound;
}

std::vector<std::string_view> split_outside_brackets(std::string_view text,
                                                     std::string_view separator) {
  std::vector<std::string_view> parts;
  parts.reserve(kUsualParts);
  while (!trim(text).empty()) {
    const size_t at = find_outside_brackets(text, separator);
    parts.push_back(trim(text.substr(0, at)));
    if (at == kNotFound) break;
    text.remove_prefix(at + separator.size());
  }
  return parts;
}

}  // namespace nearmiss
