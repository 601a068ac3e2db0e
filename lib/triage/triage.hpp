#pragma once

#include <span>
#include <vector>

#include "assertions/family.hpp"
#include "model/policy.hpp"
#include "model/report.hpp"

namespace nearmiss {

/// Judges the evidence. The same evidence always gives the same report.
Report triage(Evidence evidence, const Families& families, const Policy& policy,
              std::span<const GroupKey> group_by = kDefaultGroupKeys);

}  // namespace nearmiss
