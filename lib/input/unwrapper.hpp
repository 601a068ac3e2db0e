#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "input/line.hpp"

namespace nearmiss {

inline constexpr size_t kTerminalColumns = 80;

/// Puts together the lines of a log that was copied from a terminal, which broke them at its edge.
class Unwrapper {
 public:
  /// Does nothing, at no cost, once the log has shown a line that is wider than a terminal.
  void rejoin(LineBlock& block);

  /// A line can also fill the width by chance, so each joint is a guess.
  uint64_t joints() const { return joints_; }

 private:
  void survey(const LineBlock& block);
  void release(LineBlock& block);

  enum class Form : uint8_t { narrow, wide, wrapped };
  Form form_ = Form::narrow;
  std::string held_;     ///< The rows so far of a line whose last row is full.
  std::string visible_;  ///< The same without colour codes.
  RawLine held_from_;
  uint64_t joints_ = 0;
};

}  // namespace nearmiss
