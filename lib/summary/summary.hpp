#pragma once

#include <span>

#include "model/report.hpp"

namespace nearmiss {

/// The findings, and what holds for several or for all: clusters, patterns, the matrix, caveats and
/// warnings.
Report summarise(std::shared_ptr<const Conclusions> conclusions, std::span<const GroupKey> group_by,
                 std::shared_ptr<const Patch> patch = {});

}  // namespace nearmiss
