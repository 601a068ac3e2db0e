#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "input/line.hpp"
#include "runners/cues.hpp"
#include "runners/events.hpp"

namespace nearmiss {

/// Picks out the lines that say what is being run: the commit, the attempt and each command.
class OriginReader {
 public:
  explicit OriginReader(Events& events) : events_(events) {}

  static Cues cues();
  /// True if the next line matters whatever it starts and ends with.
  bool wants_every_line() const { return expected_ != Expected::nothing; }
  /// While tests run, a line that looks like a prompt is their output.
  /// True if the line is in a step's header.
  bool read(const Line& line, bool tests_are_running);

 private:
  enum class Expected : uint8_t { nothing, script, settings, commit };

  void read_script(const Line& line);
  void read_setting(const Line& line);
  void read_prompt(const Line& line);
  void add_to_command(std::string_view text);

  Events& events_;
  Expected expected_ = Expected::nothing;
  bool has_steps_ = false;
  std::string command_;
  uint64_t last_prompt_ = 0;
};

}  // namespace nearmiss
