#pragma once

#include <vector>

#include "model/policy.hpp"
#include "model/report.hpp"

namespace nearmiss {

/// Whether anything shows that the two ran some of the same tests.
bool ran_the_same_tests(const Run& today, const Run& earlier);

/// Marks the findings of the runs that the baseline applies to as new or known, notes which passed
/// there, and lists the failures that are gone. `before` are the baseline's own findings.
void compare_with_baseline(Report& report, const std::vector<Finding>& before,
                           const Policy& policy);

}  // namespace nearmiss
