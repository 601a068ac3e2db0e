#include "pipeline/fail_on.hpp"

#include <algorithm>

#include "evidence/log_run.hpp"

namespace nearmiss {

std::vector<std::string> fail_conditions() {
  std::vector<std::string> conditions(Names<Verdict>::kAll.begin(), Names<Verdict>::kAll.end());
  conditions.insert(conditions.end(), {"any", "new", "flaky", "no-tests"});
  return conditions;
}

bool condition_holds(std::string_view condition, const Report& report) {
  if (condition == "no-tests") {
    const auto ran_none = [](const Run& run) {
      return (run.failures.empty() && run.passes.empty() && run.passed == 0) || was_stopped(run);
    };
    return report.evidence->runs.empty() || std::ranges::any_of(report.evidence->runs, ran_none);
  }
  return std::ranges::any_of(report.findings, [&](const Finding& finding) {
    if (finding.failure->flaky) return condition == "flaky";
    if (condition == "new") return finding.novelty != Novelty::known;
    return condition == "any" || condition == name_of(finding.judgement().verdict);
  });
}

}  // namespace nearmiss
