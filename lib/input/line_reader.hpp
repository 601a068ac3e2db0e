#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "input/byte_source.hpp"

namespace nearmiss {

/// A line as the program under test printed it. The views are valid during the callback only.
struct Line {
  std::string_view text;  ///< With its indentation, without trailing space.
  std::string_view body;  ///< Without its indentation too.
  uint64_t number = 0;
  std::string_view job;     ///< Where one log holds several jobs.
  std::string_view stream;  ///< Where the output of several programs interleaves.
  std::string_view tag;     ///< A workflow tag that stood in front, such as "group".
  /// No message runs across this line: a step starts or ends, or a paste's fence does.
  bool is_boundary = false;
};

struct LinesRead {
  MaybeError error;
  uint64_t overlong_lines = 0;
};

/// Hands each line to `receive`, with colour and CI prefixes peeled, until that returns false.
LinesRead read_lines(ByteSource& source, const std::function<bool(const Line&)>& receive);

}  // namespace nearmiss
