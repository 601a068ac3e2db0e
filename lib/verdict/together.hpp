#pragma once

#include <vector>

#include "model/verdicts.hpp"

namespace nearmiss {

/// Amends the verdicts by what only several failures show, and gives all numeric cases of a test
/// function the gravest. A bug that is plain in f32 hides under bf16's rounding, and at one size
/// under the tolerance for another.
void judge_together(std::vector<FailureVerdict>& verdicts);

}  // namespace nearmiss
