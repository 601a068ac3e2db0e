#pragma once

#include <vector>

#include "fix/write/layout.hpp"
#include "support/text_edit.hpp"

/// Breaks the long lines of one statement, and leaves its other lines as they are.
namespace nearmiss::fix {

std::vector<size_t> long_lines(const source::File& statement, const StatementMargins& margins,
                               size_t line_limit);

/// One step towards shorter lines, in order. Empty if no line is too long, or none can be broken.
std::vector<TextEdit> break_long_lines(const source::File& statement,
                                       const StatementMargins& margins, size_t line_limit);

}  // namespace nearmiss::fix
