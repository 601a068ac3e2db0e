#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "input/byte_source.hpp"

namespace nearmiss {

/// A line as it stands in the file.
struct RawLine {
  std::span<char> text;
  uint64_t number = 0;
  bool has_escapes = false;
  bool has_tab = false;
  bool is_cut = false;  ///< The file ends in it, or it is longer than the limit.
};

/// Splits bytes at LF, CRLF and lone CR, in blocks of bounded size.
class LineSplitter {
 public:
  explicit LineSplitter(ByteSource& source) : source_(source) {}

  /// True at the end of the source, and after an error.
  bool is_done() const { return ended_ && rest_.empty(); }

  /// Reads the next block into `buffer` and gives its lines, which are valid until the next call.
  std::span<const RawLine> split_next(std::vector<char>& buffer);

  const MaybeError& error() const { return error_; }
  uint64_t overlong_lines() const { return overlong_lines_; }

 private:
  std::span<char> fill(std::vector<char>& buffer);
  // Both return how many of the bytes they have used up. Plain bytes have no CR, tab or escape.
  size_t split(std::span<char> bytes);
  size_t split_plain(std::span<char> bytes);

  ByteSource& source_;
  std::string rest_;  ///< What the last block left over.
  std::vector<RawLine> lines_;
  bool ended_ = false;
  bool inside_overlong_line_ = false;
  bool saw_line_feed_ = false;
  uint64_t number_ = 1;
  uint64_t overlong_lines_ = 0;
  MaybeError error_;
};

}  // namespace nearmiss
