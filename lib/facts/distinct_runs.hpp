#pragma once

#include "model/evidence.hpp"
#include "model/policy.hpp"

namespace nearmiss {

/// The evidence with one run for all the files that record it: a log, its copies and its JUnit
/// files. Runs that only their dtypes tell apart get those in their labels. A second call changes
/// nothing.
Evidence with_distinct_runs(Evidence evidence, const Policy& policy);

}  // namespace nearmiss
