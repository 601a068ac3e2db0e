#include "verdict/remarks.hpp"

#include <map>
#include <set>

namespace nearmiss {
namespace {

/// Whether rounding only just explains it.
bool is_a_close_call(const Finding& finding) {
  if (finding.judgement().verdict != Verdict::rounding) return false;
  const Case facts(finding, finding.assessments.front());
  return finding.judgement().rule() == Rule::near_miss ||
         (!is_narrow(facts.measured.precision.dtype) &&
          facts.error().strict * kFarBudgets > facts.own_budget());
}

}  // namespace

void add_remarks(const Case& facts, const Syntax& syntax, Judgement& judgement) {
  if (judgement.rule() == Rule::tf32) judgement.tf32 = Tf32::likely;
  if (judgement.rule() == Rule::tf32_possible) judgement.tf32 = Tf32::possible;
  if (judgement.tf32) judgement.tf32_switch = syntax.tf32_switch;
  if (judgement.rule() == Rule::near_miss && facts.measured.over > kNearMiss)
    judgement.reasons.push_back({Rule::passes_elsewhere});
  const std::string& other_failure = facts.finding.failure->other_failure;
  if (!other_failure.empty() && judgement.rule() != Rule::also_failed)
    judgement.reasons.push_back({.rule = Rule::also_failed, .subject = other_failure});
  // One rounding to f32 costs up to half of its epsilon, and seldom under a hundredth of that.
  const double in_f32 = facts.error().strict / epsilon(Dtype::f32);
  if (judgement.verdict == Verdict::suspect && judgement.rule() == Rule::beyond_precision &&
      facts.measured.precision.dtype == Dtype::f64 && in_f32 > 0.005 && in_f32 < 1) {
    judgement.reasons.push_back(
        {Rule::size_of_f32_rounding, facts.error().strict, epsilon(Dtype::f32)});
  }
}

void remark_on_neighbours(std::vector<Finding>& findings) {
  std::map<std::pair<const Run*, std::string_view>, std::set<uint64_t>> suspects;
  const auto file_of = [](const Finding& finding) {
    return std::pair<const Run*, std::string_view>(finding.run, finding.location->file);
  };
  std::vector<Finding*> located;
  for (Finding& finding : findings) {
    if (finding.location == nullptr || finding.location_is_shared) continue;
    located.push_back(&finding);
    if (finding.judgement().verdict == Verdict::suspect)
      suspects[file_of(finding)].insert(finding.function);
  }
  for (Finding* finding : located) {
    const auto nearby = suspects.find(file_of(*finding));
    if (nearby != suspects.end() && is_a_close_call(*finding))
      finding->assessments.front().judgement.reasons.push_back(
          {Rule::bug_nearby, static_cast<double>(nearby->second.size())});
  }
}

}  // namespace nearmiss
