#pragma once

#include <string_view>

#include "input/line_reader.hpp"
#include "runners/events.hpp"

namespace nearmiss {

/// Picks out the lines in which a machine or a toolchain describes itself. A mere mention, such as
/// a package being installed, is no clue.
class ClueReader {
 public:
  explicit ClueReader(Events& events) : events_(events) {}
  void read(const Line& line);

 private:
  void take(ClueKind kind, std::string_view text);
  bool take_after(std::string_view line, Literals labels, ClueKind kind);
  void read_build_path(std::string_view line);

  Events& events_;
  bool expects_system_ = false;
  bool in_image_group_ = false;
};

}  // namespace nearmiss
