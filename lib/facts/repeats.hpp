#pragma once

#include <span>

#include "model/report.hpp"

namespace nearmiss {

/// The finding's absolute or relative error; 0 if the log does not show it.
double error_of(const Finding& finding, bool absolute);

/// From the failures of one test on one platform, one for each run, and the count of other runs.
Repeats repeats_of(std::span<Finding* const> failures, uint64_t passed, uint64_t silent);

}  // namespace nearmiss
