#pragma once

#include <optional>
#include <span>

#include "assertions/family.hpp"
#include "model/policy.hpp"
#include "model/report.hpp"

namespace nearmiss {

/// Facts, verdicts, advice and summary, in that order. The same evidence always gives the same
/// report. `baseline` takes the place of the one that the evidence has.
Report triage(Evidence evidence, const Families& families, const Policy& policy,
              std::optional<Evidence> baseline = {}, std::span<const GroupKey> group_by = {});

}  // namespace nearmiss
