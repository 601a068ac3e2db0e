#include "support/unicode.hpp"

#include <array>
#include <cstdint>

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
  const auto lead = static_cast<unsigned char>(text.front());
  text.remove_prefix(1);
  if (lead < 0x80U) return lead;
  const size_t extra = size_t{1} + (lead >= 0xE0U ? 1U : 0U) + (lead >= 0xF0U ? 1U : 0U);
  if (lead < 0xC2U || lead > 0xF4U || text.size() < extra) return kReplacement;
  char32_t point = lead & (0x3FU >> extra);
  for (const char byte : text.substr(0, extra)) {
    if (!is_continuation(byte)) return kReplacement;
    point = (point << 6U) | (static_cast<unsigned char>(byte) & 0x3FU);
  }
  constexpr std::array<char32_t, 4> kSmallest{0, 0x80, 0x800, 0x10000};
  if (point < kSmallest.at(extra) || point > 0x10FFFF || (point >= 0xD800 && point < 0xE000)) {
    return kReplacement;
  }
  text.remove_prefix(extra);
  return point;
}

bool is_control(char32_t point) {
  const bool reorders = (point >= 0x2028 && point <= 0x202E) || (point >= 0x2066 && point < 0x206A);
  return (point < 0x20 && point != '\n') || (point >= 0x7F && point < 0xA0) || reorders;
}

/// East Asian scripts and emoji take two columns.
size_t columns_of(char32_t point) {
  const bool wide = (point >= 0x2E80 && point < 0xD7A4) || (point >= 0xFF01 && point < 0xFF61) ||
                    point >= 0x1F300;
  return wide ? 2 : 1;
}

}  // namespace

void append_utf8(std::string& out, char32_t code_point) {
  if (code_point < 0x80) {
    out += static_cast<char>(code_point);
    return;
  }
  const unsigned extra = 1U + (code_point >= 0x800 ? 1U : 0U) + (code_point >= 0x10000 ? 1U : 0U);
  out += static_cast<char>((0xFF80U >> extra) | (code_point >> (6U * extra)));
  for (unsigned left = extra; left-- > 0;) {
    out += static_cast<char>(0x80U | ((code_point >> (6U * left)) & 0x3FU));
  }
}

bool is_plain(std::string_view text) {
  // With no early exit, the compiler checks many bytes at once.
  uint8_t others = 0;
  for (const char byte : text) others |= static_cast<uint8_t>(!is_plain_byte(byte));
  return others == 0;
}

std::string printable(std::string_view text) {
  if (is_plain(text)) return std::string(text);
  std::string clean;
  clean.reserve(text.size());
  while (true) {
    clean += consume_while(text, is_plain_byte);
    if (text.empty()) break;
    char32_t point = take_code_point(text);
    if (point == '\t') point = ' ';
    append_utf8(clean, is_control(point) ? kReplacement : point);
  }
  return clean;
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

}  // namespace nearmiss
