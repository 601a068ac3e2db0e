#pragma once

#include <string>
#include <vector>

#include "report/fitting.hpp"
#include "report/terminal.hpp"
#include "report/text.hpp"

/// One row of the text report, at each level of detail.
namespace nearmiss {

TerminalLines lines_of(const Row& row, Detail detail, const TextOptions& options);

/// Rounding in brief is a table. This is its head, and a row of it.
std::vector<std::string> table_head_of_edits();
std::vector<std::string> table_cells_of(const Row& row);

}  // namespace nearmiss
