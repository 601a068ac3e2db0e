#pragma once

#include <string_view>

#include "input/line.hpp"
#include "runners/cues.hpp"
#include "runners/events.hpp"

namespace nearmiss {

/// Picks out the lines in which a machine or a toolchain describes itself. A mere mention, such as
/// a package being installed, is no clue.
class ClueReader {
 public:
  explicit ClueReader(Events& events) : events_(events) {}

  static Cues cues();
  /// True if the line matters whatever it starts and ends with.
  bool attends_to(const Line& line) const {
    return line.has_tag || expects_system_ || in_image_group_;
  }
  void read(const Line& line);

 private:
  void take(ClueKind kind, std::string_view text);
  void read_build_path(std::string_view line);

  Events& events_;
  bool expects_system_ = false;
  bool in_image_group_ = false;
};

}  // namespace nearmiss
