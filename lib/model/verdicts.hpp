#pragma once

#include <vector>

#include "model/facts.hpp"
#include "model/judgement.hpp"

/// What `lib/verdict/` returns.
namespace nearmiss {

struct JudgedComparison {
  const ComparisonFacts* facts = nullptr;
  Judgement judgement;
};

struct FailureVerdict {
  const FailureFacts* facts = nullptr;
  std::vector<JudgedComparison> comparisons;  ///< The deciding one first.
  Judgement without_numbers;                  ///< Where it has no comparison.
};

}  // namespace nearmiss
