#pragma once

#include <cstdint>
#include <string_view>

namespace nearmiss {

/// What is known of the place where a line ends.
enum class LineEnd : uint8_t {
  whole,     ///< More follows.
  doubtful,  ///< The log breaks off after its line feed, which whatever saved it may have added.
  cut,       ///< It has no line feed.
};

/// Whether the line ends in a number that may have gone on.
bool ends_inside_a_number(std::string_view line, LineEnd end);

}  // namespace nearmiss
