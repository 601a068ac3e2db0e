#pragma once

#include <span>
#include <vector>

#include "explain/state_runner.hpp"

namespace nearmiss::explain {

/// A step of history at which some tests get worse. It spans several commits if those between do
/// not run.
struct CommitRange {
  size_t from = 0;
  size_t to = 0;
  std::vector<SoughtTest> tests;  ///< With their outcomes at those two.
};

/// Bisects the commits from 0, the base, to `last` for the one that gives each test its present
/// failure. A test that fails in another way in between gets none, as that change may since have
/// been undone.
std::vector<CommitRange> find_commit_ranges(size_t last, std::span<const SoughtTest> tests,
                                            const StateRunner<size_t>& experiments);

}  // namespace nearmiss::explain
