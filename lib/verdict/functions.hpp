#pragma once

#include <vector>

#include "model/report.hpp"

namespace nearmiss {

/// Gives all numeric cases of each test function one verdict. A bug that is plain in f32 hides
/// under bf16's rounding, and at one size under the tolerance for another.
void judge_by_function(std::vector<Finding>& findings);

}  // namespace nearmiss
