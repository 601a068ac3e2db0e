#pragma once

#include <vector>

#include "assertions/family.hpp"
#include "model/verdicts.hpp"

namespace nearmiss {

/// One for each failure, in their order. They point into the facts.
std::vector<FailureVerdict> judge_failures(const Facts& facts, const Families& families);

/// The gravest first.
std::vector<LoosenedVerdict> judge_loosened(const Facts& facts, const Families& families);

}  // namespace nearmiss
