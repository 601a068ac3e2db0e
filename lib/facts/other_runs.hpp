#pragma once

#include "model/policy.hpp"
#include "model/report.hpp"

namespace nearmiss {

/// Adds what only several jobs together show: where a failing test passes, and how often it failed.
void compare_runs(Report& report, const Policy& policy);

}  // namespace nearmiss
