#pragma once

#include <string>
#include <string_view>

namespace nearmiss {

/// Copies the line to `clean` without its terminal escape sequences, also those that `gh` prints in
/// caret form (`^[[31m`).
void strip_escapes(std::string_view line, std::string& clean);

}  // namespace nearmiss
