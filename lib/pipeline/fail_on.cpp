#include "pipeline/fail_on.hpp"

#include <algorithm>

namespace nearmiss {
namespace {

/// Whether tests were lost that might have failed. Beside failing tests, a step that fails may be
/// the one that sums them up, and results without any summary are an excerpt that someone chose.
bool may_hide_new_failures(const Evidence& evidence) {
  const bool has_failures = std::ranges::any_of(evidence.runs, is_red);
  const auto loses_tests = [&](const Gap& gap) {
    return !has_failures || (gap.kind != GapKind::failed_step && gap.kind != GapKind::no_summary);
  };
  return std::ranges::any_of(evidence.runs, [&](const Run& run) {
    return run.gaps.empty() ? !run.has_tests : std::ranges::any_of(run.gaps, loses_tests);
  });
}

}  // namespace

std::vector<std::string> fail_conditions() {
  std::vector<std::string> conditions(EnumNames<Verdict>::kAll.begin(),
                                      EnumNames<Verdict>::kAll.end());
  conditions.insert(conditions.end(), {"any", "new", "flaky", "no-tests", "drift", "loosened"});
  return conditions;
}

bool needs_two_records(std::string_view condition) {
  return is_one_of(condition, {"drift", "loosened"});
}

bool condition_holds(std::string_view condition, const Report& report) {
  const std::vector<Run>& runs = report.evidence->runs;
  if (condition == "drift") return !report.facts().drifted.empty();
  if (condition == "loosened") return report.checks_less();
  if (condition == "no-tests") {
    const auto ran_none = [](const Run& run) {
      return (run.failures.empty() && run.passes.empty() && run.passed == 0) ||
             has_gap(run, GapKind::stopped);
    };
    return runs.empty() || std::ranges::any_of(runs, ran_none);
  }
  if (condition == "any" && !std::ranges::all_of(runs, is_complete)) return true;
  if (condition == "new" && may_hide_new_failures(*report.evidence)) return true;
  return std::ranges::any_of(report.findings, [&](const Finding& finding) {
    if (finding.facts.failure->flaky) return condition == "flaky";
    if (condition == "new") return finding.facts.novelty != Novelty::known;
    return condition == "any" || condition == name_of(finding.judgement().verdict);
  });
}

}  // namespace nearmiss
