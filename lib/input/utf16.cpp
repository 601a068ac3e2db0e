#include "input/utf16.hpp"

#include <array>
#include <iterator>

#include <utf8.h>

namespace nearmiss {
namespace {

bool is_first_of_pair(char16_t unit) {
  return (unit & 0xFC00U) == 0xD800U;
}

bool is_second_of_pair(char16_t unit) {
  return (unit & 0xFC00U) == 0xDC00U;
}

class Utf16Source : public ByteSource {
 public:
  Utf16Source(ByteSource& source, bool big_endian) : source_(source), big_endian_(big_endian) {}

  Result<size_t> read(std::span<char> buffer) override {
    while (served_ == decoded_.size()) {
      const Result<size_t> count = source_.read(chunk_);
      if (!count || *count == 0) return count;
      bytes_.append(chunk_.data(), *count);
      const std::u16string units = take_whole_characters();
      decoded_.clear();
      served_ = 0;
      utf8::utf16to8(units.begin(), units.end(), std::back_inserter(decoded_));
    }
    const size_t count = decoded_.copy(buffer.data(), buffer.size(), served_);
    served_ += count;
    return count;
  }

 private:
  char16_t unit_at(size_t at) const {
    const auto byte = [&](size_t i) { return static_cast<unsigned char>(bytes_[at + i]); };
    return static_cast<char16_t>(big_endian_ ? byte(0) << 8U | byte(1) : byte(1) << 8U | byte(0));
  }

  /// A read can end inside a character. Half a pair, which a shortened line leaves, is dropped.
  std::u16string take_whole_characters() {
    std::u16string units;
    size_t at = 0;
    for (; at + 2 <= bytes_.size(); at += 2) {
      const char16_t unit = unit_at(at);
      if (!is_first_of_pair(unit)) {
        if (!is_second_of_pair(unit)) units += unit;
      } else if (at + 4 > bytes_.size()) {
        break;
      } else if (is_second_of_pair(unit_at(at + 2))) {
        units.append({unit, unit_at(at + 2)});
      }
    }
    bytes_.erase(0, at);
    return units;
  }

  ByteSource& source_;
  bool big_endian_;
  std::array<char, size_t{32} * 1024> chunk_{};
  std::string bytes_;
  std::string decoded_;
  size_t served_ = 0;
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
