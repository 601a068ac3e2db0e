#include "fix/rerun/before_edits.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "fix/find/knobs.hpp"
#include "fix/find/site.hpp"

namespace nearmiss::fix {
namespace {

/// Undoes one loosening in a comparison, if it is the one that took effect there.
bool undo_loosening(Comparison& comparison, const EditEffect& effect) {
  const KnobKind knob = effect.knob == KnobKind::digits ? KnobKind::atol : effect.knob;
  Tolerance& tolerance = comparison.tolerance;
  const std::optional<double> now = part_of(tolerance, knob);
  const std::optional<double> before = part_of(effect.before, knob);
  const bool was_set = before > 0 && std::isfinite(effect.factor);
  // Another assertion in the same helper, or another row, has its own tolerance.
  if (effect.is_constant && was_set && now && std::abs(*now / (*before * effect.factor) - 1) > 0.1)
    return false;
  if (effect.is_constant || !was_set) {
    tolerance = effect.before;
  } else if (now) {
    (knob == KnobKind::rtol ? tolerance.rtol : tolerance.atol) = *now / effect.factor;
  }
  for (Pair& pair : comparison.mismatches)
    pair.allowed =
        pair.allowed && was_set ? std::optional(*pair.allowed / effect.factor) : std::nullopt;
  return true;
}

void undo_one_loosening(Comparison& comparison, std::optional<Dtype> dtype,
                        const std::vector<const EditEffect*>& in_round) {
  for (const EditEffect* effect : in_round) {
    if ((!effect->only_for || effect->only_for == dtype) && undo_loosening(comparison, *effect))
      return;
  }
}

}  // namespace

std::optional<Evidence> evidence_before_edits(const EditRounds& rounds, Project& project,
                                              const Facts& facts, const Families& families) {
  // By statement, then by round with the latest first.
  std::map<StatementId, std::map<size_t, std::vector<const EditEffect*>, std::greater<>>> loosened;
  for (size_t round = 0; round < rounds.size(); ++round) {
    for (const Edit& edit : rounds[round]) {
      for (const EditEffect& effect : edit.effects) {
        for (const StatementId& id : effect.assertions) loosened[id][round].push_back(&effect);
      }
    }
  }
  std::optional<Evidence> evidence;
  for (const FailureFacts& test :
       loosened.empty() ? std::span<const FailureFacts>{} : facts.failures) {
    for (const ComparisonFacts& compared : test.comparisons) {
      const OrDeclined<Sites> sites = find_sites(project, test.failure->id, *compared.comparison,
                                                 families.syntax(compared.comparison->family));
      if (!sites) continue;
      const std::vector<StatementId> ids = statements_of(*sites);
      const auto edited =
          std::ranges::find_if(ids, [&](const StatementId& id) { return loosened.contains(id); });
      if (edited == ids.end()) continue;
      if (!evidence) evidence = *facts.evidence;
      Run& run = evidence->runs[static_cast<size_t>(test.run - facts.evidence->runs.data())];
      Failure& failure =
          run.failures[static_cast<size_t>(test.failure - test.run->failures.data())];
      for (const auto& [round, effects] : loosened.at(*edited)) {
        undo_one_loosening(
            failure.comparisons[static_cast<size_t>(&compared - test.comparisons.data())],
            compared.dtype, effects);
      }
    }
  }
  return evidence;
}

}  // namespace nearmiss::fix
