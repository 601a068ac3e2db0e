#pragma once

#include <span>

#include "model/report.hpp"

namespace nearmiss {

/// Adds what holds for several findings or for the whole report: clusters, patterns, the matrix,
/// caveats and warnings.
void summarise(Report& report, std::span<const GroupKey> group_by);

}  // namespace nearmiss
