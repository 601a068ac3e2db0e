#pragma once

#include <string>
#include <vector>

#include "model/evidence.hpp"

namespace nearmiss {

/// The parts as one. The result depends on neither order nor grouping, and a run that is in several
/// counts once.
Evidence merge(std::vector<Evidence> parts);

/// Reduces the runs read from one input to its jobs. A GitHub run's logs hold each job as one file,
/// as one file per step, or both; files without tests are dropped unless there is nothing else.
std::vector<Run> jobs_of_input(const std::string& input, std::vector<Run> runs);

}  // namespace nearmiss
