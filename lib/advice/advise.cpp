#include "advice/advise.hpp"

#include <map>
#include <tuple>

#include <fmt/core.h>

#include "advice/suggest.hpp"
#include "facts/location.hpp"

namespace nearmiss {
namespace {

struct Sharer {
  const Finding* finding;
  Assessment* assessment;
};

/// Parameters can set the tolerance, and then each setting needs its own suggestion.
std::string tolerance_key(const Comparison& comparison) {
  if (!comparison.tolerance_expression.empty()) return comparison.tolerance_expression;
  const Tolerance written = as_written(comparison.tolerance, comparison);
  return fmt::format("{:.4g}|{:.4g}|{}", written.atol.value_or(-1), written.rtol.value_or(-1),
                     name_of(comparison.rule.scale));
}

bool is_within_ceiling(const Suggestion& suggestion, const Finding& finding, const Policy& policy,
                       Judgement& judgement) {
  const auto ceiling = finding.dtype ? policy.ceilings.find(*finding.dtype) : policy.ceilings.end();
  const double value =
      (suggestion.moves_rtol ? suggestion.tolerance.rtol : suggestion.tolerance.atol).value_or(0);
  if (ceiling == policy.ceilings.end() || value <= ceiling->second) return true;
  judgement.reasons.push_back(fmt::format("It needs {}, and the project's ceiling for {} is {}.",
                                          format_literal(value), name_of(ceiling->first),
                                          format_literal(ceiling->second)));
  judgement.next_step = "Make the result more accurate, or raise the ceiling.";
  return false;
}

/// The failures of one assertion share the widest tolerance that any of them needs.
void advise_alike(const std::vector<Sharer>& group, const Families& families,
                  const Policy& policy) {
  std::vector<Demand> demands;
  demands.reserve(group.size());
  for (const auto& [finding, assessment] : group)
    demands.push_back(
        {assessment->comparison, &assessment->measured, assessment->judgement.near_zero});
  const Finding& first = *group.front().finding;
  const Comparison& comparison = *demands.front().comparison;
  const bool through_helper =
      asserts_through_helper(first, comparison, families.syntax(comparison.family));
  const auto plan =
      plan_change(demands, families,
                  {first.dtype, first.dtype && first.dtype_source != DtypeSource::values,
                   through_helper, policy.margin});
  for (size_t i = 0; i < group.size(); ++i) {
    const auto& [finding, assessment] = group[i];
    Judgement& judgement = assessment->judgement;
    if (!plan) {
      judgement.reasons.emplace_back(
          "The log does not show enough to compute a tolerance for this assertion.");
      continue;
    }
    Suggestion suggestion = suggest(*plan, demands[i], *finding, through_helper);
    suggestion.needs_review = judgement.verdict != Verdict::rounding;
    suggestion.only_on = finding->fails_on;
    if (is_within_ceiling(suggestion, first, policy, judgement) &&
        finding->judgement().verdict != Verdict::suspect)
      assessment->suggestion = std::move(suggestion);
  }
}

}  // namespace

void advise(std::vector<Finding>& findings, const Families& families, const Policy& policy) {
  // Unclear failures stand apart, so that they never widen what is recommended.
  std::map<std::tuple<std::string, Verdict, std::string>, std::vector<Sharer>> groups;
  for (Finding& finding : findings) {
    for (Assessment& assessment : finding.assessments) {
      const Measurement& measured = assessment.measured;
      const bool has_size =
          measured.absolute || measured.observed.max_rel || measured.observed.ulps;
      if (!assessment.judgement.allows_advice || !has_size) continue;
      const Comparison& comparison = *assessment.comparison;
      groups[{assertion_key(finding, comparison), assessment.judgement.verdict,
              tolerance_key(comparison)}]
          .push_back({&finding, &assessment});
    }
  }
  for (const auto& [key, group] : groups) advise_alike(group, families, policy);
}

}  // namespace nearmiss
