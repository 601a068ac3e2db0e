#include "support/text.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstring>

namespace nearmiss {

bool contains_any(std::string_view text, Literals parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return contains(text, part); });
}

bool is_all_digits(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, is_digit);
}

bool is_identifier(std::string_view text) {
  return !text.empty() && !is_digit(text.front()) && std::ranges::all_of(text, is_word);
}

size_t find_word(std::string_view text, std::string_view word, size_t from) {
  for (size_t at = text.find(word, from); at != kNotFound; at = text.find(word, at + 1)) {
    const size_t end = at + word.size();
    if ((at == 0 || !is_word(text[at - 1])) && (end == text.size() || !is_word(text[end]))) {
      return at;
    }
  }
  return kNotFound;
}

std::string_view file_name(std::string_view path) {
  const auto slash =
      std::find_if(path.rbegin(), path.rend(), [](char c) { return c == '/' || c == '\\'; });
  return {slash.base(), path.end()};
}

std::vector<std::string_view> split(std::string_view text, std::string_view separator) {
  const auto next = [&] {
    return separator.size() == 1 ? text.find(separator.front()) : text.find(separator);
  };
  std::vector<std::string_view> parts;
  parts.reserve(kUsualParts);
  for (size_t at = next(); at != kNotFound; at = next()) {
    parts.push_back(text.substr(0, at));
    text.remove_prefix(at + separator.size());
  }
  parts.push_back(text);
  return parts;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string joined;
  for (const std::string& part : parts) {
    if (&part != parts.data()) joined += separator;
    joined += part;
  }
  return joined;
}

std::string lower(std::string_view text) {
  std::string lowered(text);
  for (char& c : lowered) {
    if (is_upper(c)) c = static_cast<char>(c - 'A' + 'a');
  }
  return lowered;
}

std::string capitalised(std::string_view text) {
  std::string raised(text);
  if (!raised.empty() && is_lower(raised.front())) raised.front() -= 'a' - 'A';
  return raised;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string replaced;
  for (size_t at = text.find(from); at != kNotFound; at = text.find(from)) {
    replaced.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return replaced.append(text);
}

std::string one_line(std::string_view text) {
  std::string line(trim(text));
  auto kept = line.begin();
  bool follows_space = false;
  for (const char c : line) {
    const bool is_white = is_space(c);
    if (!is_white || !follows_space) *kept++ = is_white ? ' ' : c;
    follows_space = is_white;
  }
  line.erase(kept, line.end());
  return line;
}

std::string backticked(std::string_view text) {
  return "`" + replace_all(one_line(text), "`", "'") + "`";
}

std::optional<uint64_t> parse_count(std::string_view digits) {
  uint64_t count = 0;
  const char* end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, count);
  if (error != std::errc{} || stop != end) return std::nullopt;
  return count;
}

uint64_t count_before(std::string_view text, std::string_view label) {
  for (size_t at = text.find(label); at != kNotFound; at = text.find(label, at + 1)) {
    const std::string_view head = trim_right(text.substr(0, at));
    const size_t start = head.find_last_not_of("0123456789*") + 1;
    if (const auto count = parse_count(head.substr(start))) return *count;
  }
  return 0;
}

std::string counted(uint64_t count, std::string_view noun) {
  return std::to_string(count).append(" ").append(noun).append(count == 1 ? "" : "s");
}

uint64_t stable_hash(std::string_view text, uint64_t seed) {
  const auto mix = [](uint64_t x) {
    x = (x ^ (x >> 32U)) * 0x9E3779B97F4A7C15ULL;
    x = (x ^ (x >> 29U)) * 0xBF58476D1CE4E5B9ULL;
    return x ^ (x >> 32U);
  };
  const auto word_at = [&](size_t at, std::endian order) {
    uint64_t word = 0;
    std::memcpy(&word, &text[at], sizeof word);
    return order == std::endian::native ? word : __builtin_bswap64(word);
  };
  constexpr size_t kWord = sizeof(uint64_t);
  uint64_t hash = mix(seed + text.size() + 1);
  for (size_t at = 0; at + kWord <= text.size(); at += kWord)
    hash = std::rotl((hash ^ word_at(at, std::endian::little)) * 0x9E3779B97F4A7C15ULL, 29);
  uint64_t tail = 0;
  if (text.size() >= kWord) {
    // A loop over the last few bytes would cost a mispredicted branch.
    const uint64_t mask = (uint64_t{1} << text.size() % kWord * 8) - 1;
    tail = word_at(text.size() - kWord, std::endian::big) & mask;
  } else {
    for (const char c : text) tail = (tail << 8U) | static_cast<unsigned char>(c);
  }
  return mix(hash ^ tail);
}

}  // namespace nearmiss
