#include "verdict/by_experiment.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "verdict/verdict_input.hpp"

namespace nearmiss {
namespace {

void make_at_least(const Judgement& judgement, FailureVerdict& verdict) {
  for (JudgedComparison& comparison : verdict.comparisons) {
    if (comparison.judgement.verdict > judgement.verdict) comparison.judgement = judgement;
  }
}

/// A test stops at its first miss, which may be a harmless one.
void judge_by_culprits_alone(FailureVerdict& verdict) {
  for (const Culprit& culprit : verdict.facts->culprits()) {
    if (culprit.own_verdict.value_or(Verdict::rounding) == Verdict::rounding) continue;
    const ChangedLines& lines = culprit.places.front();
    Judgement judgement{
        Verdict::suspect,
        {{.rule = Rule::worse_alone, .subject = fmt::format("{}:{}", lines.file, lines.line)}}};
    if (culprit.own_verdict == Verdict::unclear)
      judgement = {Verdict::unclear, judgement.reasons, NextStep::other_failure};
    make_at_least(judgement, verdict);
  }
}

bool has_a_suspect_assertion(const FailureVerdict& verdict) {
  return std::ranges::any_of(verdict.comparisons, [](const JudgedComparison& it) {
    return it.judgement.verdict == Verdict::suspect;
  });
}

}  // namespace

void judge_by_experiments(std::vector<FailureVerdict>& verdicts) {
  std::map<CulpritKey, const FailureFacts*> bugs;
  for (FailureVerdict& verdict : verdicts) {
    judge_by_culprits_alone(verdict);
    for (const Culprit& culprit : verdict.facts->culprits()) {
      if (has_a_suspect_assertion(verdict) && !culprit.places.front().is_in_a_test)
        bugs.emplace(culprit.key(), verdict.facts);
    }
  }
  // A bug's effect on some of the tests that it breaks can be as small as rounding.
  for (FailureVerdict& verdict : verdicts) {
    for (const Culprit& culprit : verdict.facts->culprits()) {
      const auto bug = bugs.find(culprit.key());
      if (bug == bugs.end() || bug->second == verdict.facts) continue;
      make_at_least({Verdict::suspect,
                     {{.rule = Rule::same_culprit,
                       .subject = without_file_and_classes(bug->second->failure->test)}}},
                    verdict);
    }
  }
}

}  // namespace nearmiss
