#include "triage/assess.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/core.h>

#include "numeric/maximum.hpp"
#include "support/parallel.hpp"
#include "support/unicode.hpp"
#include "triage/locate.hpp"
#include "triage/suggest.hpp"
#include "triage/verdict.hpp"

namespace nearmiss {
namespace {

/// One judged comparison, until its neighbours have been heard.
struct Member {
  const Finding* finding;
  Assessment* assessment;
  std::string assertion;  ///< Those that share it share their advice.
  Measurement measured;
  bool near_zero;
};
using Members = std::vector<const Member*>;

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

/// One template can serve many ops, and each op and dtype can have a tolerance of its own.
std::string assertion_key(const Finding& finding, const Comparison& comparison) {
  return fmt::format("{}|{}|{}|{}", assertion_site(finding, comparison), finding.op,
                     comparison.family, finding.dtype ? name_of(*finding.dtype) : "");
}

/// Parameters can set the tolerance, and then each setting needs its own suggestion.
std::string tolerance_key(const Comparison& comparison) {
  if (!comparison.tolerance_expression.empty()) return comparison.tolerance_expression;
  const Tolerance written = as_written(comparison.tolerance, comparison);
  return fmt::format("{:.4g}|{:.4g}|{}", written.atol.value_or(-1), written.rtol.value_or(-1),
                     name_of(comparison.rule.scale));
}

class Assessor {
 public:
  Assessor(const Families& families, const Policy& policy) : families_(families), policy_(policy) {}

  std::vector<Finding> assess(const Evidence& evidence) && {
    findings_.reserve(failures_in(evidence.runs));
    for (const Run& run : evidence.runs) {
      const Platform platform = platform_of_run(run, policy_);
      for (const Failure& failure : run.failures)
        findings_.push_back({.run = &run, .failure = &failure, .platform = platform});
    }
    std::vector<std::vector<Member>> judged(findings_.size());
    for_each_in_parallel(findings_.size(),
                         [&](size_t i) { judged[i] = judge_alone(findings_[i]); });
    mark_shared_locations(findings_);

    std::map<std::string_view, Members> by_assertion;
    for (const std::vector<Member>& members : judged) {
      for (const Member& member : members) by_assertion[member.assertion].push_back(&member);
    }
    for (const auto& [assertion, members] : by_assertion) {
      if (!withdraw_beside_suspect(members)) advise(members);
    }
    for (Finding& finding : findings_) conclude(finding);
    return std::move(findings_);
  }

 private:
  std::vector<Member> judge_alone(Finding& finding) const {
    const Failure& failure = *finding.failure;
    const auto dtype = infer_dtype(failure, policy_);
    const InferredOp op = infer_op(failure, policy_);
    finding.op = op.name;
    finding.platform = platform_of_test(finding.platform, *finding.run, failure);
    finding.location = own_frame(failure.frames);
    if (!op.name.empty()) finding.op_source = op.source;
    if (dtype) {
      finding.dtype = dtype->dtype;
      finding.dtype_source = dtype->source;
    }
    std::vector<Member> members;
    finding.assessments.reserve(failure.comparisons.size());  // Members point to them.
    for (const Comparison& comparison : failure.comparisons) {
      Measurement measured = measure(comparison, finding.dtype);
      // A squared error's limit is set per op, whatever the inputs' type.
      const auto precision = comparison.metric == Metric::squared ? std::nullopt : dtype;
      Ruling ruling =
          judge({comparison, measured, thresholds_for(precision, looks_half_precision(comparison)),
                 precision, op.kind, tf32_support(finding.platform), finding.platform.accelerator});
      finding.assessments.push_back({&comparison, measured.observed, std::move(ruling.judgement)});
      measured.differing = std::vector<Pair>();
      members.push_back({&finding, &finding.assessments.back(), assertion_key(finding, comparison),
                         std::move(measured), ruling.near_zero});
    }
    return members;
  }

  /// A broken kernel is sometimes only slightly off, so one suspect case taints the others.
  static bool withdraw_beside_suspect(const Members& members) {
    const auto is_suspect = [](const Member* member) {
      return member->assessment->judgement.verdict == Verdict::suspect;
    };
    const auto suspect = std::ranges::find_if(members, is_suspect);
    if (suspect == members.end()) return false;
    const Finding& culprit = *(*suspect)->finding;
    for (const Member* member : members) {
      if (is_suspect(member)) continue;
      Judgement& judgement = member->assessment->judgement;
      const bool is_same_test = member->finding->failure->test == culprit.failure->test;
      judgement.verdict = Verdict::unclear;
      judgement.reasons.push_back(
          is_same_test
              ? "The same assertion looks like a bug in another run, so nothing is suggested."
              : fmt::format("The same assertion looks like a bug in {}, so nothing is suggested.",
                            backticked(shorten(after_last(culprit.failure->test, "::"), 200))));
      judgement.next_step = "Fix that failure first, then run this one again.";
    }
    return true;
  }

  /// Failures that are rounding share the widest tolerance that they need. Unclear ones share
  /// another, so that they never widen what is recommended.
  void advise(const Members& members) {
    std::map<std::pair<Verdict, std::string>, Members> groups;
    for (const Member* member : members) {
      const Assessment& assessment = *member->assessment;
      const Observed& observed = assessment.observed;
      if (!member->measured.absolute && !observed.max_rel && !observed.ulps) continue;
      groups[{assessment.judgement.verdict, tolerance_key(*assessment.comparison)}].push_back(
          member);
    }
    for (const auto& [key, group] : groups) advise_alike(group);
  }

  void advise_alike(const Members& group) {
    std::vector<Demand> demands;
    demands.reserve(group.size());
    for (const Member* member : group) {
      demands.push_back({member->assessment->comparison, &member->measured, member->near_zero});
    }
    const Finding& first = *group.front()->finding;
    const Comparison& comparison = *demands.front().comparison;
    const bool through_helper =
        asserts_through_helper(first, comparison, families_.syntax(comparison.family));
    const auto plan =
        plan_change(demands, families_,
                    {first.dtype, first.dtype && first.dtype_source != DtypeSource::values,
                     through_helper, policy_.margin});
    for (size_t i = 0; i < group.size(); ++i) {
      Assessment& assessment = *group[i]->assessment;
      Judgement& judgement = assessment.judgement;
      if (!plan) {
        judgement.reasons.emplace_back(
            "The log does not show enough to compute a tolerance for this assertion.");
        continue;
      }
      Suggestion suggestion = suggest(*plan, demands[i], *group[i]->finding, through_helper);
      suggestion.needs_review = judgement.verdict != Verdict::rounding;
      if (is_within_ceiling(suggestion, first, judgement))
        assessment.suggestion = std::move(suggestion);
    }
  }

  bool is_within_ceiling(const Suggestion& suggestion, const Finding& finding,
                         Judgement& judgement) const {
    const auto ceiling =
        finding.dtype ? policy_.ceilings.find(*finding.dtype) : policy_.ceilings.end();
    const double value =
        (suggestion.moves_rtol ? suggestion.tolerance.rtol : suggestion.tolerance.atol).value_or(0);
    if (ceiling == policy_.ceilings.end() || value <= ceiling->second) return true;
    judgement.reasons.push_back(fmt::format("It needs {}, and the project's ceiling for {} is {}.",
                                            format_literal(value), name_of(ceiling->first),
                                            format_literal(ceiling->second)));
    judgement.next_step = "Make the result more accurate, or raise the ceiling.";
    return false;
  }

  /// The gravest verdict decides, and among equals the largest error.
  static void conclude(Finding& finding) {
    std::vector<Assessment>& assessments = finding.assessments;
    if (assessments.empty()) {
      finding.judgement = judge_without_numbers(*finding.failure);
      return;
    }
    std::ranges::stable_sort(assessments, {}, [](const Assessment& assessment) {
      const double error =
          assessment.observed.max_abs.value_or(assessment.observed.max_rel.value_or(0));
      return std::pair(assessment.judgement.verdict, std::isnan(error) ? -HUGE_VAL : -error);
    });
    finding.judgement = assessments.front().judgement;
    finding.observed = assessments.front().observed;
    for (Assessment& assessment : assessments) {
      raise(finding.observed.max_abs, assessment.observed.max_abs);
      raise(finding.observed.max_rel, assessment.observed.max_rel);
      raise(finding.observed.ulps, assessment.observed.ulps);
      if (finding.judgement.verdict == Verdict::suspect) assessment.suggestion.reset();
    }
    const std::vector<Frame>& frames = assessments.front().comparison->frames;
    if (frames.empty()) return;
    finding.location = own_frame(frames);
    if (finding.location != &frames.back()) finding.helper = &frames.back();
  }

  const Families& families_;
  const Policy& policy_;
  std::vector<Finding> findings_;
};

}  // namespace

std::vector<Finding> assess(const Evidence& evidence, const Families& families,
                            const Policy& policy) {
  return Assessor(families, policy).assess(evidence);
}

}  // namespace nearmiss
