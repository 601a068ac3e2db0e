#include "pipeline/triage.hpp"

#include "advice/advise.hpp"
#include "facts/distinct_runs.hpp"
#include "facts/facts.hpp"
#include "summary/summary.hpp"
#include "verdict/judge.hpp"

namespace nearmiss {

Report triage(Evidence evidence, const Families& families, const Policy& policy,
              std::optional<Evidence> baseline, std::span<const GroupKey> group_by) {
  if (baseline) {
    evidence.baseline = {std::move(baseline->runs)};
    for (Run& run : evidence.runs) run.has_baseline = true;
  }
  auto distinct = std::make_shared<const Evidence>(with_distinct_runs(std::move(evidence), policy));
  Conclusions conclusions{
      std::make_shared<const Facts>(gather_facts(std::move(distinct), families, policy))};
  conclusions.verdicts = judge_failures(*conclusions.facts, families);
  conclusions.loosened = judge_loosened(*conclusions.facts, families);
  conclusions.advice = advise(conclusions.verdicts, families, policy);
  return summarise(std::make_shared<const Conclusions>(std::move(conclusions)), group_by);
}

}  // namespace nearmiss
