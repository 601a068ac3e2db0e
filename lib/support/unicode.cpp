#include "support/unicode.hpp"

#include <utf8proc.h>

#include "support/text.hpp"

namespace nearmiss {
namespace {

constexpr char32_t kReplacement = 0xFFFD;

bool is_plain_byte(char byte) {
  return (byte >= ' ' && byte <= '~') || byte == '\n';
}

bool is_continuation(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
}

/// Removes the first character of non-empty text; one byte if it is malformed.
char32_t take_code_point(std::string_view& text) {
  utf8proc_int32_t point = 0;
  const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
  const utf8proc_ssize_t length = utf8proc_iterate(bytes, std::ssize(text), &point);
  text.remove_prefix(length > 0 ? static_cast<size_t>(length) : 1);
  return length > 0 ? static_cast<char32_t>(point) : kReplacement;
}

bool is_control(char32_t point) {
  const bool reorders = (point >= 0x2028 && point <= 0x202E) || (point >= 0x2066 && point < 0x206A);
  return (point < 0x20 && point != '\n') || (point >= 0x7F && point < 0xA0) || reorders;
}

size_t columns_of(char32_t point) {
  return static_cast<size_t>(utf8proc_charwidth(static_cast<utf8proc_int32_t>(point)));
}

}  // namespace

bool is_plain(std::string_view text) {
  return all_bytes(text, [](char byte) { return is_plain_byte(byte); });
}

std::string printable(std::string_view text) {
  if (is_plain(text)) return std::string(text);
  std::string clean;
  clean.reserve(text.size());
  while (true) {
    clean += consume_while(text, is_plain_byte);
    if (text.empty()) break;
    const std::string_view start = text;
    const char32_t point = take_code_point(text);
    if (point == '\t') {
      clean += ' ';
    } else if (point == kReplacement || is_control(point)) {
      clean += "\uFFFD";
    } else {
      clean += start.substr(0, start.size() - text.size());
    }
  }
  return clean;
}

std::string as_valid_utf8(std::string_view text) {
  std::string valid;
  valid.reserve(text.size());
  while (true) {
    valid += consume_while(text, [](char byte) { return (byte & 0x80) == 0; });
    if (text.empty()) return valid;
    const std::string_view start = text;
    const bool is_malformed = take_code_point(text) == kReplacement;
    valid += is_malformed ? "\uFFFD" : start.substr(0, start.size() - text.size());
  }
}

size_t display_width(std::string_view text) {
  size_t width = 0;
  while (!text.empty()) width += columns_of(take_code_point(text));
  return width;
}

std::string_view fit_width(std::string_view text, size_t columns) {
  std::string_view rest = text;
  for (size_t width = 0; !rest.empty();) {
    const size_t taken = text.size() - rest.size();
    width += columns_of(take_code_point(rest));
    if (width > columns) return text.substr(0, taken);
  }
  return text;
}

std::string shorten(std::string_view text, size_t bytes) {
  if (text.size() <= bytes) return std::string(text);
  while (bytes > 0 && is_continuation(text[bytes])) --bytes;
  return std::string(text.substr(0, bytes)).append(kCutMark);
}

std::string shorten_front(std::string_view text, size_t bytes) {
  if (text.size() <= bytes) return std::string(text);
  text.remove_prefix(text.size() - bytes);
  while (!text.empty() && is_continuation(text.front())) text.remove_prefix(1);
  return std::string(kCutMark).append(text);
}

}  // namespace nearmiss
