#pragma once

#include <string>
#include <vector>

#include "evidence/log_run.hpp"

namespace nearmiss {

/// Reduces the runs read from one input to its jobs. A GitHub run's logs hold each job as one file,
/// as one file per step, or both. Files that have no tests and tell of no halt are dropped, unless
/// there is nothing else.
std::vector<Run> jobs_of_input(const std::string& input, std::vector<LogRun> runs);

}  // namespace nearmiss
