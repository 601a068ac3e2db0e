#include "pipeline/edits/from_advice.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "advice/advise.hpp"
#include "advice/suggest.hpp"
#include "facts/location.hpp"
#include "fix/write/diff.hpp"
#include "pipeline/edits/other_jobs.hpp"
#include "report/wording.hpp"

namespace nearmiss {
namespace {

fix::NewTolerance new_tolerance(const Suggestion& suggestion, const FailureFacts& test) {
  fix::NewTolerance wanted = as_new_tolerance(suggestion);
  if (suggestion.guarantee == Guarantee::lower_bound)
    wanted.remarks.emplace_back("only a lower bound: the test may need more");
  if (suggestion.needs_review) wanted.remarks.emplace_back("unclear: check that it covers no bug");
  if (test.repeats.variation == Variation::heavy_tail)
    wanted.remarks.emplace_back(
        "no tolerance is safe for errors that vary this much: fix the seed");
  return wanted;
}

std::string evidence_for(const FailureFacts& test, const Assessment& assessment) {
  const std::string error = describe_error(test, assessment);
  return fmt::format("{} failed with {}. {}", backticked(short_name_of(*test.failure)), error,
                     reasons_of(assessment.judgement));
}

class Requester {
 public:
  Requester(fix::Project& project, const Report& report, const Families& families,
            const Policy& policy, const fix::Options& options)
      : report_(report),
        families_(families),
        policy_(policy),
        options_(options),
        other_jobs_(report.facts()),
        planner_(project, families, policy, options) {}

  AdviceEdits plan() && {
    for (const Finding& finding : report_.findings) {
      for (const Assessment& assessment : finding.assessments) note_verdict(finding, assessment);
    }
    std::vector<const Finding*> askers;
    for (const Finding& finding : report_.findings) {
      for (size_t i = 0; i < finding.assessments.size(); ++i) {
        if (!finding.assessments[i].suggestion) continue;
        ask(finding, i);
        askers.push_back(&finding);
      }
    }
    fix::Fixes fixes = std::move(planner_).finish();
    Patch patch = patch_of(fixes, askers);
    return {std::move(fixes), std::move(patch)};
  }

 private:
  std::optional<fix::DeclineReason> reason_to_decline(Verdict verdict) const {
    if (verdict == Verdict::suspect) return fix::DeclineReason::beside_a_bug;
    if (verdict == Verdict::unclear && !options_.includes_unclear)
      return fix::DeclineReason::unclear;
    return std::nullopt;
  }

  void note_verdict(const Finding& finding, const Assessment& assessment) {
    const Verdict verdict = assessment.judgement.verdict;
    const std::string site = assertion_site(finding.facts, *assessment.facts.comparison);
    Verdict& gravest = gravest_.try_emplace(site, verdict).first->second;
    gravest = std::min(gravest, verdict);
    if (const auto reason = reason_to_decline(verdict))
      planner_.protect(finding.facts.failure->id, *assessment.facts.comparison, *reason);
  }

  fix::EditRequest request_for(const FailureFacts& test, const Assessment& assessment) const {
    const Run& run = *test.run;
    const Comparison& comparison = *assessment.facts.comparison;
    return {.test = test.failure->test_case(),
            .identity = test.identity,
            .function = test.function,
            .seen = assessment.facts,
            .location_is_shared = test.location_is_shared,
            .other_cases = {.passed = run.passed_siblings,
                            .are_all_named = run.passed == 0 || !run.passes.empty(),
                            .body_passes_elsewhere = other_jobs_.pass(test),
                            .case_passes_elsewhere = !test.passes_on().empty(),
                            .case_passes_at_times = test.repeats.total > test.repeats.failed,
                            .needing_jobs = test.fails_on()},
            .evidence = evidence_for(test, assessment),
            .now = as_written(comparison.tolerance, comparison),
            .wanted = new_tolerance(*assessment.suggestion, test)};
  }

  std::optional<fix::NewTolerance> advice_within(const SourceLimits& limits, const Finding& finding,
                                                 size_t index) const {
    const std::optional<Suggestion> suggestion =
        advise_within(limits, finding.facts, finding.judged.comparisons[index], families_, policy_);
    return suggestion ? std::optional(new_tolerance(*suggestion, finding.facts)) : std::nullopt;
  }

  void ask(const Finding& finding, size_t index) {
    const Assessment& assessment = finding.assessments[index];
    fix::EditRequest request = request_for(finding.facts, assessment);
    std::optional<fix::DeclineReason> reason =
        reason_to_decline(gravest_.at(assertion_site(finding.facts, *assessment.facts.comparison)));
    if (!reason && assessment.judgement.tf32 == Tf32::likely && options_.condition.empty())
      reason = fix::DeclineReason::tf32;
    if (reason) return planner_.add_declined(std::move(request), {*reason});

    // Advice on a tolerance that the log lacks is only a guess, until the source shows it.
    const auto in_source = planner_.read_tolerance(request);
    if (!in_source) return planner_.add_declined(std::move(request), in_source.error());
    SourceLimits limits;
    if (const std::optional<fix::SourceTolerance>& found = *in_source) {
      limits = {found->tolerance, found->is_a_limit ? std::optional(Move::atol) : std::nullopt};
      std::optional<fix::NewTolerance> wanted = advice_within(limits, finding, index);
      if (!wanted)
        return planner_.add_declined(std::move(request), {fix::DeclineReason::too_coarse});
      request.now = found->tolerance;
      request.wanted = std::move(*wanted);
    }
    limits.only = request.wanted.moves_rtol ? Move::atol : Move::rtol;
    request.fallback = advice_within(limits, finding, index);
    planner_.add(std::move(request));
  }

  Patch patch_of(const fix::Fixes& fixes, const std::vector<const Finding*>& askers) const {
    Patch patch{unified_diff(fixes.files)};
    std::set<const Finding*> left_red;
    for (size_t i = 0; i < askers.size(); ++i) {
      const auto& [is_met, statement] = fixes.outcomes[i];
      if (!is_met) left_red.insert(askers[i]);
      if (statement && !askers[i]->has_own_line())
        patch.own_lines.try_emplace(&askers[i]->facts, *statement);
    }
    for (const Finding& finding : report_.findings) {
      if (finding.suggestion() != nullptr && !finding.is_repeat && !left_red.contains(&finding))
        ++patch.covered;
    }
    return patch;
  }

  const Report& report_;
  const Families& families_;
  const Policy& policy_;
  const fix::Options& options_;
  OtherJobs other_jobs_;
  fix::EditPlanner planner_;
  std::map<std::string, Verdict> gravest_;  ///< By the assertion's site.
};

}  // namespace

fix::NewTolerance as_new_tolerance(const Suggestion& suggestion) {
  return {.family = suggestion.family,
          .tolerance = suggestion.tolerance,
          .moves_rtol = suggestion.moves_rtol,
          .room = suggestion.room,
          .headroom = suggestion.headroom,
          .addend = suggestion.addend,
          .code = suggestion.code_or_change(),
          .times_looser = suggestion.times_looser};
}

AdviceEdits edits_for_advice(fix::Project& project, const Report& report, const Families& families,
                             const Policy& policy, const fix::Options& options) {
  return Requester(project, report, families, policy, options).plan();
}

}  // namespace nearmiss
