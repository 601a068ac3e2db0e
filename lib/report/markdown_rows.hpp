#pragma once

#include <string>
#include <vector>

#include "report/fitting.hpp"
#include "report/markdown.hpp"

/// One row of the Markdown report.
namespace nearmiss {

/// For the unfolded part. Rounding, and what is not numeric, are rows of a table under its head.
std::string summary_of(const Row& row, Detail detail, const Linker& link);
std::string head_for(const Row& row);

/// For the fold: its reason, advice, tests and a piece of the log.
std::string details_of(const Row& row, const Linker& link);

}  // namespace nearmiss
