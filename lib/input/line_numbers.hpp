#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "input/line.hpp"

namespace nearmiss {

/// The line numbers of a web page, an editor or `cat -n`, which were copied with the log. They
/// stand in front of each line, or on lines of their own.
class LineNumbers {
 public:
  /// Removes them if the log's first lines count up.
  void remove(LineBlock& block);

 private:
  void survey(const LineBlock& block);

  bool has_surveyed_ = false;
  /// What stands between number and text; nothing where the numbers have their own lines.
  std::optional<std::string> separator_;
  uint64_t next_ = 0;  ///< 0 in a log without numbers.
};

}  // namespace nearmiss
