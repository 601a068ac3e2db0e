#pragma once

#include <span>
#include <string_view>

namespace nearmiss {

/// Removes terminal escape sequences in place, also those that `gh` prints in caret form
/// (`^[[31m`). Returns what is left.
std::string_view strip_escapes(std::span<char> text);

}  // namespace nearmiss
