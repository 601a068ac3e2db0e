#pragma once

#include <vector>

#include "model/verdicts.hpp"

namespace nearmiss {

/// Makes verdicts graver where a test's culprit is known to do more harm than its failure shows.
void judge_by_experiments(std::vector<FailureVerdict>& verdicts);

}  // namespace nearmiss
