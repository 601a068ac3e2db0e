#include "pipeline/triage.hpp"

#include "advice/advise.hpp"
#include "facts/facts.hpp"
#include "summary/summary.hpp"
#include "verdict/judge.hpp"

namespace nearmiss {

Report triage(Evidence evidence, const Families& families, const Policy& policy,
              std::optional<Evidence> baseline, std::span<const GroupKey> group_by) {
  if (baseline) {
    evidence.baseline = {std::move(baseline->runs)};
    for (Run& run : evidence.runs) run.was_compared = true;
  }
  Report report = gather_facts(std::move(evidence), families, policy);
  judge_findings(report.findings, families);
  advise(report.findings, families, policy);
  summarise(report, group_by);
  return report;
}

}  // namespace nearmiss
