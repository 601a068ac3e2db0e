#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// ASCII-only helpers: the locale must never change how a log is read.
namespace nearmiss {

inline constexpr size_t kNotFound = std::string_view::npos;
using Literals = std::initializer_list<std::string_view>;

constexpr bool is_digit(char c) {
  return c >= '0' && c <= '9';
}
constexpr bool is_upper(char c) {
  return c >= 'A' && c <= 'Z';
}
constexpr bool is_lower(char c) {
  return c >= 'a' && c <= 'z';
}
constexpr bool is_letter(char c) {
  return is_upper(c) || is_lower(c);
}
constexpr bool is_word(char c) {
  return is_letter(c) || is_digit(c) || c == '_';
}
constexpr bool is_space(char c) {
  return c == ' ' || c == '\t' || c == '\n' || c == '\r';
}

constexpr std::string_view trim_left(std::string_view text) {
  while (text.starts_with("    ")) text.remove_prefix(4);
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  return text;
}
constexpr std::string_view trim_right(std::string_view text) {
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}
constexpr std::string_view trim(std::string_view text) {
  return trim_right(trim_left(text));
}

/// Removes `prefix` from the front of `text` if it is there.
constexpr bool consume(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// Removes `suffix` from the end of `text` if it is there.
constexpr bool consume_suffix(std::string_view& text, std::string_view suffix) {
  if (!text.ends_with(suffix)) return false;
  text.remove_suffix(suffix.size());
  return true;
}

/// Removes every repetition of `prefix` from the front of `text`.
constexpr void consume_all(std::string_view& text, std::string_view prefix) {
  while (text.starts_with(prefix)) text.remove_prefix(prefix.size());
}

/// The same at its end.
constexpr void consume_all_suffixes(std::string_view& text, std::string_view suffix) {
  while (text.ends_with(suffix)) text.remove_suffix(suffix.size());
}

/// Removes and returns the leading characters that satisfy `wanted`.
template <class Predicate>
constexpr std::string_view consume_while(std::string_view& text, Predicate wanted) {
  size_t count = 0;
  while (count < text.size() && wanted(text[count])) ++count;
  const std::string_view taken = text.substr(0, count);
  text.remove_prefix(count);
  return taken;
}

/// Whether every byte satisfies `wanted`, where that is the rule.
template <class Predicate>
bool all_bytes(std::string_view text, Predicate wanted) {
  // With a fixed count and no early exit, the compiler checks a block at once.
  constexpr size_t kBlock = 16;
  if (text.size() < kBlock) return std::all_of(text.begin(), text.end(), wanted);
  std::array<uint8_t, kBlock> others{};
  for (size_t at = 0; at < text.size(); at += kBlock) {
    const char* block = text.data() + std::min(at, text.size() - kBlock);
    for (size_t i = 0; i < kBlock; ++i) others[i] |= static_cast<uint8_t>(!wanted(block[i]));
  }
  return others == std::array<uint8_t, kBlock>{};
}

// The next two are unrolled, so that each literal becomes a comparison of a word or two.

[[gnu::always_inline]] constexpr bool starts_with_any(std::string_view text, Literals prefixes) {
#pragma GCC unroll 16
  for (const std::string_view prefix : prefixes) {
    if (text.starts_with(prefix)) return true;
  }
  return false;
}

[[gnu::always_inline]] constexpr bool is_one_of(std::string_view text, Literals choices) {
#pragma GCC unroll 16
  for (const std::string_view choice : choices) {
    if (text == choice) return true;
  }
  return false;
}

constexpr bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != kNotFound;
}

bool contains_any(std::string_view text, Literals parts);
bool is_all_digits(std::string_view text);
bool is_identifier(std::string_view text);

/// Where `word` stands with no letter, digit or underscore next to it.
size_t find_word(std::string_view text, std::string_view word, size_t from = 0);

/// The text before the first `mark`; all of it if there is none.
constexpr std::string_view before(std::string_view text, std::string_view mark) {
  return text.substr(0, text.find(mark));
}

/// The text after the first `mark`; empty if there is none.
constexpr std::string_view after(std::string_view text, std::string_view mark) {
  const size_t at = text.find(mark);
  return text.substr(at == kNotFound ? text.size() : at + mark.size());
}

/// As `rfind`, which libstdc++ does with a call of `memcmp` at every place.
constexpr size_t find_last(std::string_view text, std::string_view mark) {
  size_t at = text.rfind(mark.front());
  while (at != kNotFound && !text.substr(at).starts_with(mark))
    at = text.substr(0, at).rfind(mark.front());
  return at;
}

/// The text after the last `mark`; all of it if there is none.
constexpr std::string_view after_last(std::string_view text, std::string_view mark) {
  const size_t at = find_last(text, mark);
  return at == kNotFound ? text : text.substr(at + mark.size());
}

/// Where `part`, which is a view into `text`, starts.
constexpr size_t offset_in(std::string_view text, std::string_view part) {
  return static_cast<size_t>(part.data() - text.data());
}

/// A path's last component, with either kind of slash.
std::string_view file_name(std::string_view path);

/// Room for this many spares a list of a text's parts its first three allocations.
inline constexpr size_t kUsualParts = 8;

std::vector<std::string_view> split(std::string_view text, std::string_view separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
std::string lower(std::string_view text);
std::string capitalised(std::string_view text);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
/// Runs of white space, line ends included, as single spaces.
std::string one_line(std::string_view text);
/// Log text as it stands in a sentence: on one line and between backticks that it cannot close.
std::string backticked(std::string_view text);

/// The value of a string of digits, or nothing for any other text.
std::optional<uint64_t> parse_count(std::string_view digits);
/// The number in front of `label`, as in "3 failed"; 0 if there is none.
uint64_t count_before(std::string_view text, std::string_view label);

/// "1 test", "2 tests".
std::string counted(uint64_t count, std::string_view noun);

/// A hash that is the same on every machine, because reports store it.
uint64_t stable_hash(std::string_view text, uint64_t seed = 0);

}  // namespace nearmiss
