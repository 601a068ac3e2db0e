#pragma once

#include <vector>

#include "model/facts.hpp"
#include "model/policy.hpp"

namespace nearmiss {

/// An error that grows this many times is a new failure: random inputs move one by less.
inline constexpr double kGraveGrowth = 10;

/// Whether anything shows that the two ran some of the same tests.
bool ran_the_same_tests(const Run& today, const Run& earlier);

/// Marks the failures of the runs that the baseline applies to as new or known, notes which passed
/// there, and lists the failures that are gone. `before` are the baseline's own failures.
void compare_with_baseline(Facts& all, const std::vector<FailureFacts>& before,
                           const Policy& policy);

}  // namespace nearmiss
