#include "verdict/judge.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/core.h>

#include "facts/location.hpp"
#include "support/parallel.hpp"
#include "support/unicode.hpp"
#include "verdict/verdict.hpp"

namespace nearmiss {
namespace {

struct Member {
  const Finding* finding;
  Assessment* assessment;
};
using Members = std::vector<Member>;

Judgement judge_without_numbers(const Failure& failure) {
  if (failure.crashed) {
    return {Verdict::not_numeric,
            {"The test crashed or timed out before it gave a result."},
            "Run it alone."};
  }
  if (failure.message.empty()) {
    return {Verdict::no_details,
            {"The log names the test but shows no message."},
            "Use the whole log, or rerun with the test's output shown."};
  }
  return {Verdict::not_numeric, {"The message is not about a floating-point comparison."}, ""};
}

void judge_alone(Finding& finding, const Families& families) {
  if (finding.assessments.empty())
    finding.without_numbers = judge_without_numbers(*finding.failure);
  for (Assessment& assessment : finding.assessments) {
    const Comparison& comparison = *assessment.comparison;
    // A squared error's limit is set per op, whatever the inputs' type.
    std::optional<InferredDtype> precision;
    if (finding.dtype && comparison.metric != Metric::squared)
      precision = {*finding.dtype, *finding.dtype_source};
    Ruling ruling =
        judge({comparison, families.syntax(comparison.family), assessment.measured,
               thresholds_for(precision, looks_half_precision(comparison)), precision,
               finding.op_kind, tf32_support(finding.platform), finding.platform.accelerator});
    assessment.judgement = std::move(ruling.judgement);
    assessment.judgement.near_zero = ruling.near_zero;
    assessment.measured.differing = std::vector<Pair>();
  }
}

/// A broken kernel is sometimes only slightly off, so one suspect case taints the others.
void withdraw_beside_suspect(const Members& members) {
  const auto is_suspect = [](const Member& member) {
    return member.assessment->judgement.verdict == Verdict::suspect;
  };
  const auto suspect = std::ranges::find_if(members, is_suspect);
  if (suspect == members.end()) return;
  const Finding& culprit = *suspect->finding;
  for (const Member& member : members) {
    member.assessment->judgement.allows_advice = false;
    if (is_suspect(member)) continue;
    Judgement& judgement = member.assessment->judgement;
    const bool is_same_test = member.finding->failure->test == culprit.failure->test;
    judgement.verdict = Verdict::unclear;
    judgement.reasons.push_back(
        is_same_test
            ? "The same assertion looks like a bug in another run, so nothing is suggested."
            : fmt::format("The same assertion looks like a bug in {}, so nothing is suggested.",
                          backticked(shorten(after_last(culprit.failure->test, "::"), 200))));
    judgement.next_step = "Fix that failure first, then run this one again.";
  }
}

/// The gravest verdict decides, and among equals the largest error.
void conclude(Finding& finding) {
  if (finding.assessments.empty()) return;
  std::ranges::stable_sort(finding.assessments, {}, [](const Assessment& assessment) {
    const Observed& observed = assessment.measured.observed;
    const double error = observed.max_abs.value_or(observed.max_rel.value_or(0));
    return std::pair(assessment.judgement.verdict, std::isnan(error) ? -HUGE_VAL : -error);
  });
  const Assessment& deciding = finding.assessments.front();
  finding.observed.mismatched = deciding.measured.observed.mismatched;
  finding.observed.total = deciding.measured.observed.total;
  const std::vector<Frame>& frames = deciding.comparison->frames;
  if (frames.empty()) return;
  finding.location = own_frame(frames);
  if (finding.location != &frames.back()) finding.helper = &frames.back();
}

}  // namespace

void judge_findings(std::vector<Finding>& findings, const Families& families) {
  for_each_in_parallel(findings.size(), [&](size_t i) { judge_alone(findings[i], families); });
  std::map<std::string, Members> by_assertion;
  for (Finding& finding : findings) {
    for (Assessment& assessment : finding.assessments)
      by_assertion[assertion_key(finding, *assessment.comparison)].push_back(
          {&finding, &assessment});
  }
  for (const auto& [assertion, members] : by_assertion) withdraw_beside_suspect(members);
  for (Finding& finding : findings) conclude(finding);
}

}  // namespace nearmiss
