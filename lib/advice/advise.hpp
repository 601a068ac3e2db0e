#pragma once

#include <vector>

#include "advice/plan.hpp"
#include "assertions/family.hpp"
#include "model/advice.hpp"
#include "model/policy.hpp"

namespace nearmiss {

/// For each judged assertion that may have one, a suggestion or else the reason why not.
std::vector<FailureAdvice> advise(const std::vector<FailureVerdict>& verdicts,
                                  const Families& families, const Policy& policy);

/// What the test's source adds to its log.
struct SourceLimits {
  std::optional<Tolerance> tolerance;  ///< In force, where the log lacks it.
  std::optional<Move> only;            ///< atol or rtol, where the other cannot be set.
};

/// The suggestion for one assertion alone.
std::optional<Suggestion> advise_within(const SourceLimits& limits, const FailureFacts& failure,
                                        const JudgedComparison& judged, const Families& families,
                                        const Policy& policy);

}  // namespace nearmiss
