#include "input/utf16.hpp"

#include <array>
#include <utility>

#include "support/unicode.hpp"

namespace nearmiss {
namespace {

class Utf16Source : public ByteSource {
 public:
  Utf16Source(ByteSource& source, bool big_endian) : source_(source), big_endian_(big_endian) {}

  Result<size_t> read(std::span<char> buffer) override {
    while (served_ == decoded_.size()) {
      const Result<size_t> count = source_.read(raw_);
      if (!count || *count == 0) return count;
      decoded_.clear();
      served_ = 0;
      for (const char byte : std::span(raw_).first(*count)) add(static_cast<unsigned char>(byte));
    }
    const size_t count = decoded_.copy(buffer.data(), buffer.size(), served_);
    served_ += count;
    return count;
  }

 private:
  void add(char32_t byte) {
    has_half_unit_ = !has_half_unit_;
    if (has_half_unit_) {
      first_byte_ = byte;
      return;
    }
    const char32_t unit = big_endian_ ? (first_byte_ << 8U) | byte : (byte << 8U) | first_byte_;
    const char32_t high = std::exchange(high_surrogate_, 0);
    if (unit >= 0xD800 && unit < 0xDC00) {
      high_surrogate_ = unit;
    } else if (unit < 0xDC00 || unit >= 0xE000) {
      append_utf8(decoded_, unit);
    } else if (high != 0) {
      append_utf8(decoded_, 0x10000 + ((high - 0xD800) << 10U) + (unit - 0xDC00));
    }
  }

  ByteSource& source_;
  bool big_endian_;
  std::array<char, size_t{32} * 1024> raw_{};
  std::string decoded_;
  size_t served_ = 0;
  bool has_half_unit_ = false;
  char32_t first_byte_ = 0;
  char32_t high_surrogate_ = 0;
};

/// Mostly-ASCII text in UTF-16 has a zero in every other byte, and hardly any in the rest.
bool has_zeros_at(std::string_view head, size_t parity) {
  std::array<size_t, 2> zeros{};
  for (size_t i = 0; i < head.size(); ++i) zeros.at(i % 2) += head[i] == '\0' ? 1U : 0U;
  return zeros.at(parity) > head.size() * 2 / 5 && zeros.at(1 - parity) <= head.size() / 50;
}

}  // namespace

std::unique_ptr<ByteSource> decode_if_utf16(PeekedSource& source) {
  const std::string_view head = source.head();
  for (const bool big_endian : {false, true}) {
    // Stray bytes at the top of an 8-bit log can look like a mark, but zeros do not follow them.
    const bool marked =
        head.starts_with(big_endian ? "\xFE\xFF" : "\xFF\xFE") &&
        head.find(std::string_view(big_endian ? "\0\n" : "\n\0", 2)) != std::string_view::npos;
    if (marked || has_zeros_at(head, big_endian ? 0 : 1)) {
      return std::make_unique<Utf16Source>(source, big_endian);
    }
  }
  return nullptr;
}

}  // namespace nearmiss
