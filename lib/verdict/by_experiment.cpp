#include "verdict/by_experiment.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "verdict/case.hpp"

namespace nearmiss {
namespace {

void make_at_least(const Judgement& judgement, Finding& finding) {
  for (Assessment& assessment : finding.assessments) {
    if (assessment.judgement.verdict > judgement.verdict) assessment.judgement = judgement;
  }
}

/// A test stops at its first miss, which may be a harmless one.
void judge_by_culprits_alone(Finding& finding) {
  for (const Culprit& culprit : finding.culprits()) {
    if (culprit.own_verdict.value_or(Verdict::rounding) == Verdict::rounding) continue;
    const ChangedLines& lines = culprit.places.front();
    Judgement judgement{
        Verdict::suspect,
        {{.rule = Rule::worse_alone, .subject = fmt::format("{}:{}", lines.file, lines.line)}}};
    if (culprit.own_verdict == Verdict::unclear)
      judgement = {Verdict::unclear, judgement.reasons, Settler::other_failure};
    make_at_least(judgement, finding);
  }
}

bool has_a_suspect_assertion(const Finding& finding) {
  return std::ranges::any_of(finding.assessments, [](const Assessment& it) {
    return it.judgement.verdict == Verdict::suspect;
  });
}

}  // namespace

void judge_by_experiments(std::vector<Finding>& findings) {
  std::map<CulpritKey, const Finding*> bugs;
  for (Finding& finding : findings) {
    judge_by_culprits_alone(finding);
    for (const Culprit& culprit : finding.culprits()) {
      if (has_a_suspect_assertion(finding) && !culprit.places.front().is_in_a_test)
        bugs.emplace(culprit.key(), &finding);
    }
  }
  // A bug's effect on some of the tests that it breaks can be as small as rounding.
  for (Finding& finding : findings) {
    for (const Culprit& culprit : finding.culprits()) {
      const auto bug = bugs.find(culprit.key());
      if (bug == bugs.end() || bug->second == &finding) continue;
      make_at_least(
          {Verdict::suspect,
           {{.rule = Rule::same_culprit, .subject = short_name_of(bug->second->failure->test)}}},
          finding);
    }
  }
}

}  // namespace nearmiss
