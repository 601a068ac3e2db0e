#pragma once

#include <string>

#include "input/line.hpp"
#include "runners/transcript.hpp"

namespace nearmiss {

/// Reads pytest's `--tb=line`, where failures have no headers and come in the summary's order. Each
/// is one line of location and message. Since pytest 9, the whole message and the captured output
/// stand before that line.
class LineStyle {
 public:
  LineStyle(Transcript& transcript, std::string_view runner) : out_(transcript), runner_(runner) {}

  /// True if the line is part of a failure.
  bool read(const Line& line, bool is_captured);

  /// Whether a failure has begun, and its last line is still to come.
  bool is_open() const { return !first_line_.empty(); }
  void reset() { first_line_.clear(); }

 private:
  void open() { out_.open_presumed(runner_, "").in_summary_order = true; }
  bool read_unlocated(std::string_view body);

  Transcript& out_;
  std::string_view runner_;
  std::string first_line_;  ///< Of the open failure's message. Its last line repeats it.
};

}  // namespace nearmiss
