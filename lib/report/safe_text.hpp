#pragma once

#include <string>
#include <string_view>

namespace nearmiss {

/// Breaks up what GitHub's runner would take for a workflow command if the text were printed.
std::string without_commands(std::string_view text);

}  // namespace nearmiss
