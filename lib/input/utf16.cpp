#include "input/utf16.hpp"

#include <array>
#include <cerrno>
#include <cstdint>
#include <iterator>

#include <iconv.h>

#include "support/text.hpp"

namespace nearmiss {
namespace {

class Utf16Source : public ByteSource {
 public:
  Utf16Source(ByteSource& source, bool big_endian)
      : source_(source), converter_(iconv_open("UTF-8", big_endian ? "UTF-16BE" : "UTF-16LE")) {}
  Utf16Source(const Utf16Source&) = delete;
  Utf16Source& operator=(const Utf16Source&) = delete;
  ~Utf16Source() override {
    if (can_convert()) iconv_close(converter_);
  }

  Result<size_t> read(std::span<char> buffer) override {
    if (!can_convert()) return Error{"it is UTF-16, which this system's iconv cannot read"};
    while (served_ == decoded_.size()) {
      const Result<size_t> count = source_.read(chunk_);
      if (!count || *count == 0) return count;
      bytes_.append(chunk_.data(), *count);
      decode();
    }
    const size_t count = decoded_.copy(buffer.data(), buffer.size(), served_);
    served_ += count;
    return count;
  }

 private:
  bool can_convert() const { return reinterpret_cast<intptr_t>(converter_) != -1; }

  /// A read can end inside a character. Half a pair, which a shortened line leaves, is dropped.
  void decode() {
    decoded_.resize(2 * bytes_.size());
    char* from = bytes_.data();
    char* to = decoded_.data();
    size_t unread = bytes_.size();
    size_t room = decoded_.size();
    while (iconv(converter_, &from, &unread, &to, &room) == kNotFound && errno == EILSEQ) {
      from += 2;
      unread -= 2;
    }
    bytes_.erase(0, bytes_.size() - unread);
    decoded_.resize(decoded_.size() - room);
    served_ = 0;
  }

  ByteSource& source_;
  iconv_t converter_;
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
