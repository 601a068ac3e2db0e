#pragma once

#include "model/policy.hpp"
#include "model/report.hpp"

namespace nearmiss {

/// Adds what only several jobs together show: where a failing test passes, and how often it failed.
void compare_runs(Report& report, const Policy& policy);

/// Marks findings as new or known and as having passed there, and lists the baseline's failures
/// that are gone.
void compare_with_baseline(Report& report, const Report& baseline, const Policy& policy);

}  // namespace nearmiss
