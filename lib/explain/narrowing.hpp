#pragma once

#include "explain/hunk_search.hpp"

namespace nearmiss::explain {

/// A change, parted by the search.
struct SortedHunks {
  std::span<const change::Hunk> all;
  const Edits& harmless;  ///< With these alone, every test is good.
  const Edits& blamed;    ///< The others.
};

/// The hunks that have no edit among these.
std::vector<Edits> parts_outside(std::span<const change::Hunk> hunks, const Edits& edits);

/// Turns the hunks that were seen to harm a test into its answer. It drops those that cancel out,
/// adds those that a cause needs or that move the error further, and cuts each down to its lines.
void narrow(const SortedHunks& hunks, const SoughtTest& test, Trials& trials,
            std::vector<Cause>& causes);

}  // namespace nearmiss::explain
