#pragma once

#include <vector>

#include "model/evidence.hpp"
#include "model/policy.hpp"

namespace nearmiss {

/// Makes one run of the files that record it: a log, its copies and its JUnit files. Doing so again
/// changes nothing.
void fold_duplicate_runs(std::vector<Run>& runs, const Policy& policy);

}  // namespace nearmiss
