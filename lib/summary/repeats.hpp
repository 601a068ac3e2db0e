#pragma once

#include <string>
#include <vector>

#include "model/report.hpp"

/// What a reader is shown of a test that failed in several runs.
namespace nearmiss {

/// Marks all runs of a failure but the worst. The report must have its clusters.
void mark_repeats(Report& report);

/// A sentence on the tests for which no tolerance is safe, and one on those that vary less.
std::vector<std::string> varying_errors(const std::vector<Finding>& findings);

}  // namespace nearmiss
