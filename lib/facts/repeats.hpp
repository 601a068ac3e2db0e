#pragma once

#include <span>

#include "model/facts.hpp"

namespace nearmiss {

/// The failure's absolute or relative error; 0 if the log does not show it.
double error_of(const FailureFacts& test, bool absolute);

/// From the failures of one test on one platform, one for each run, and the count of other runs.
Repeats repeats_of(std::span<FailureFacts* const> failures, uint64_t passed, uint64_t silent);

}  // namespace nearmiss
