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

struct LoosenedVerdict {
  const Loosened* facts = nullptr;
  std::optional<Judgement> under_old;  ///< Empty if it would have passed.
  bool is_justified = false;           ///< Rounding calls for it, and for about so much.
  bool goes_too_far = false;           ///< Rounding calls for far less.

  bool is_suspect() const { return under_old && under_old->verdict == Verdict::suspect; }
};

}  // namespace nearmiss
