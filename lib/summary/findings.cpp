#include "summary/findings.hpp"

#include "facts/location.hpp"

namespace nearmiss {
namespace {

Finding finding_of(const FailureVerdict& verdict, const FailureAdvice& advice) {
  const FailureFacts& facts = *verdict.facts;
  Finding finding{.facts = facts,
                  .judged = verdict,
                  .observed = facts.observed,
                  .location = facts.location,
                  .location_is_shared = facts.location_is_shared};
  if (advice.empty()) return finding;
  finding.assessments.reserve(advice.size());
  for (size_t i = 0; i < advice.size(); ++i) {
    const JudgedComparison& judged = verdict.comparisons[i];
    finding.assessments.push_back({*judged.facts, judged.judgement, advice[i].suggestion});
    if (const std::optional<Reason>& obstacle = advice[i].obstacle)
      finding.assessments.back().judgement.reasons.push_back(*obstacle);
  }

  const ComparisonFacts& deciding = *verdict.comparisons.front().facts;
  finding.observed.mismatched = deciding.measured.observed.mismatched;
  finding.observed.total = deciding.measured.observed.total;
  const std::vector<Frame>& frames = deciding.comparison->frames;
  if (frames.empty()) return finding;
  finding.location = own_frame(frames);
  if (finding.location != &frames.back()) finding.helper = &frames.back();
  return finding;
}

}  // namespace

std::vector<Finding> findings_in(const Conclusions& conclusions, const Patch* patch) {
  std::vector<Finding> findings;
  findings.reserve(conclusions.verdicts.size());
  for (size_t i = 0; i < conclusions.verdicts.size(); ++i) {
    Finding& finding =
        findings.emplace_back(finding_of(conclusions.verdicts[i], conclusions.advice[i]));
    if (patch == nullptr || !patch->own_lines.contains(&finding.facts)) continue;
    finding.location = &patch->own_lines.at(&finding.facts);
    finding.location_is_shared = false;
  }
  return findings;
}

}  // namespace nearmiss
