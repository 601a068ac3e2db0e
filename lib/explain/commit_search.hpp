#pragma once

#include <span>
#include <vector>

#include "explain/experiments.hpp"

namespace nearmiss::explain {

/// A step of history at which some tests get worse. It spans several commits if those between do
/// not run.
struct CommitRange {
  size_t from = 0;
  size_t to = 0;
  std::vector<SoughtTest> tests;  ///< With their outcomes at those two.
};

/// Halves the states from 0, the base, to `last`. A test is in the step that gives it its present
/// failure at once. One that gets there by stages is in none: a stage may since have been undone.
std::vector<CommitRange> find_steps(size_t last, std::span<const SoughtTest> tests,
                                    const Experiments<size_t>& experiments);

}  // namespace nearmiss::explain
