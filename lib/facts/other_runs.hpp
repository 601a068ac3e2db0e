#pragma once

#include "model/policy.hpp"
#include "model/report.hpp"

namespace nearmiss {

/// Adds what only several jobs together show: where a failing test passes, and how often it failed.
void compare_runs(Report& report, const Policy& policy);

/// Marks the failures whose test passed, and never failed, on the same platform in the baseline.
void mark_passes_in_baseline(Evidence& evidence, const Evidence& baseline, const Policy& policy);

/// Marks findings as new or known, and lists the baseline's failures
/// that are gone.
void compare_with_baseline(Report& report, const Report& baseline, const Policy& policy);

}  // namespace nearmiss
