#pragma once

#include "explain/hunk_search.hpp"

namespace nearmiss::explain {

/// A change, parted by the search.
struct SortedHunks {
  std::span<const change::Hunk> all;
  const Pieces& harmless;  ///< With these alone, every test is good.
  const Pieces& blamed;    ///< The others.
};

/// The hunks that have no piece among these.
std::vector<Pieces> parts_outside(std::span<const change::Hunk> hunks, const Pieces& pieces);

/// Turns the hunks that were seen to harm a test into its answer. It drops those that cancel out,
/// adds those that a cause needs or that move the error further, and cuts each down to its lines.
void narrow(const SortedHunks& hunks, const SoughtTest& test, OutcomeCache& outcomes,
            std::vector<Cause>& causes);

}  // namespace nearmiss::explain
