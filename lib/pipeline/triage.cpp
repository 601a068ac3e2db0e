#include "pipeline/triage.hpp"

#include "advice/advise.hpp"
#include "facts/facts.hpp"
#include "facts/other_runs.hpp"
#include "summary/summary.hpp"
#include "verdict/judge.hpp"

namespace nearmiss {

Report triage(Evidence evidence, const Families& families, const Policy& policy,
              std::optional<Evidence> baseline, std::span<const GroupKey> group_by) {
  if (baseline) mark_passes_in_baseline(evidence, *baseline, policy);
  Report report = gather_facts(std::move(evidence), families, policy);
  if (baseline)
    compare_with_baseline(report, gather_facts(std::move(*baseline), families, policy), policy);
  judge_findings(report.findings, families);
  advise(report.findings, families, policy);
  summarise(report, group_by);
  return report;
}

}  // namespace nearmiss
