#pragma once

#include <vector>

#include "model/report.hpp"

namespace nearmiss {

/// What the stages say of each failure, side by side. `patch` may be null.
std::vector<Finding> findings_in(const Conclusions& conclusions, const Patch* patch);

}  // namespace nearmiss
