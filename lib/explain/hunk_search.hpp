#pragma once

#include <span>
#include <vector>

#include "explain/outcome_cache.hpp"

namespace nearmiss::explain {

/// Pieces that break a test.
struct Cause {
  std::vector<Pieces> parts;  ///< Each is of one hunk, and they only work together.
  Pieces context;             ///< The harmless pieces beside which they were tried.
  Outcome alone;
  bool only_moves = false;  ///< See `Culprit`.
};

struct Causes {
  std::vector<Cause> all;
  bool is_flaky = false;
  std::optional<Pieces> where_it_passes;  ///< See `SearchResult`.
};

/// For each test, the hunks that break it. Each run serves all of them.
///
/// Starting from the base, blocks of hunks are added for as long as all tests stay good. A block
/// that harms one is halved, and a single hunk that does is a cause, and stays out. So each cause
/// is seen without the others, and none hides behind another.
std::vector<Causes> find_causes(std::span<const change::Hunk> hunks,
                                std::span<const SoughtTest> tests, StateRunner<Pieces> experiments);

}  // namespace nearmiss::explain
