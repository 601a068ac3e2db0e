#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "input/byte_source.hpp"

namespace nearmiss {

/// A line as it stands in the file. The text is valid until the next one is read.
struct RawLine {
  std::string_view text;
  uint64_t number = 0;
  bool has_escapes = false;
  bool is_cut = false;  ///< The file ends in it, or it is longer than the limit.
};

/// Splits bytes at LF, CRLF and lone CR, in a buffer of bounded size.
class LineSplitter {
 public:
  explicit LineSplitter(ByteSource& source);

  /// False at the end of the source, and after an error.
  bool next(RawLine& line);

  const MaybeError& error() const { return error_; }
  uint64_t overlong_lines() const { return overlong_lines_; }

 private:
  /// The next place of a byte that most lines lack, so that it is searched for once per buffer
  /// and not once per line.
  struct RareByte {
    char byte;
    size_t position = 0;
    bool known = false;
  };

  size_t find(char byte, size_t from) const;
  size_t find(RareByte& rare) {
    if (!rare.known || rare.position < start_) rare = {rare.byte, find(rare.byte, start_), true};
    return rare.position;
  }
  void refill();
  void emit(RawLine& line, size_t end, bool is_cut);
  bool skip_rest_of_line();

  ByteSource& source_;
  std::string buffer_;
  size_t start_ = 0;
  size_t filled_ = 0;
  RareByte return_{'\r'};
  RareByte escape_{'\x1B'};
  RareByte caret_{'^'};
  bool ended_ = false;
  bool inside_overlong_line_ = false;
  bool saw_line_feed_ = false;
  uint64_t number_ = 1;
  uint64_t overlong_lines_ = 0;
  MaybeError error_;
};

}  // namespace nearmiss
