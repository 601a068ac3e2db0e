#pragma once

#include <vector>

#include "model/evidence.hpp"

namespace nearmiss {

/// The parts as one. The result depends on neither order nor grouping, and a run that is in several
/// counts once.
Evidence merge(std::vector<Evidence> parts);

void add_to(Baseline& baseline, Baseline& more);

/// Gives a run what another record of it, with the same failures, knows of a baseline.
void copy_baseline_results(Run& run, const Run& same);

}  // namespace nearmiss
