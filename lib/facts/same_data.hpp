#pragma once

#include <span>
#include <vector>

#include "model/recording.hpp"

/// A case's name may hold its tolerance or its place in a table, and a loop's rounds may change
/// places. So both are known in the baseline by their data first.
namespace nearmiss {

/// For each case of one test, the baseline's case; null if there is none. `named` has those of the
/// same names.
std::vector<const RecordedTest*> same_cases(std::span<const RecordedTest* const> now,
                                            std::span<const RecordedTest* const> named,
                                            std::vector<const RecordedTest*> before);

/// For each margin, the baseline's; null if there is none.
std::vector<const Margin*> same_rounds(const RecordedAssertion& now,
                                       const RecordedAssertion& before);

}  // namespace nearmiss
