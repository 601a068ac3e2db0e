#include "fix/rerun/first_verdicts.hpp"

#include <algorithm>

namespace nearmiss::fix {
namespace {

/// Where the comparison that has this place in the log stands in the verdict.
size_t rank_of(size_t in_log, const FailureVerdict& verdict) {
  const auto found = std::ranges::find(verdict.comparisons, &verdict.facts->comparisons[in_log],
                                       &JudgedComparison::facts);
  return static_cast<size_t>(found - verdict.comparisons.begin());
}

void hold(Judgement& judgement, Advice& advice, const Judgement& first,
          const Advice& first_advice) {
  if (first.verdict < judgement.verdict || !first_advice.suggestion) {
    const Verdict gravest = std::min(first.verdict, judgement.verdict);
    judgement = first;
    judgement.verdict = gravest;
    advice.obstacle = first_advice.obstacle;
  }
  if (!first_advice.suggestion) advice.suggestion.reset();
  if (advice.suggestion) advice.suggestion->needs_review = judgement.verdict != Verdict::rounding;
}

}  // namespace

Conclusions held_to_start(const Conclusions& now, const Conclusions& start) {
  Conclusions held = now;
  for (size_t test = 0; test < held.verdicts.size(); ++test) {
    FailureVerdict& verdict = held.verdicts[test];
    for (size_t in_log = 0; in_log < verdict.comparisons.size(); ++in_log) {
      const size_t own = rank_of(in_log, verdict);
      const size_t first = rank_of(in_log, start.verdicts[test]);
      hold(verdict.comparisons[own].judgement, held.advice[test][own],
           start.verdicts[test].comparisons[first].judgement, start.advice[test][first]);
    }
  }
  return held;
}

}  // namespace nearmiss::fix
