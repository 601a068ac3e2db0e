#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "input/line.hpp"

namespace nearmiss {

/// Colour codes that have lost their escape byte on the way, as in `[31mFAILED[0m`. A mark or a
/// space may stand in its place. Text can look like one code, so several lines have to show it.
class LostColour {
 public:
  /// Nothing if these lines have no such codes.
  static std::optional<LostColour> shown_by(std::span<const RawLine> lines);

  static bool starts(std::string_view text);

  std::string strip(std::string_view text) const;

 private:
  bool left_spaces_ = false;
};

}  // namespace nearmiss
