#include "fix/choose/chooser.hpp"

#include <algorithm>
#include <cmath>

#include "fix/choose/condition.hpp"
#include "fix/choose/set_apart.hpp"
#include "fix/choose/siblings.hpp"
#include "fix/choose/small_values.hpp"
#include "numeric/dtype_names.hpp"
#include "support/lists.hpp"

namespace nearmiss::fix {
namespace {

using Place = std::tuple<Span, std::string, Direction>;

Place place_of(const EditCandidate& candidate) {
  const TracedRequest& traced = *candidate.traced;
  if (traced.method == EditKind::setter)
    return {candidate.step().value, std::string(precision_name(*traced.dtype())),
            traced.request->direction};
  return {candidate.step().value, candidate.step().omitted, traced.request->direction};
}

/// The next step towards the assertion that could take an edit. A `None` or a default cannot be
/// multiplied on its way, so only its own place can.
std::optional<EditCandidate> step_back_from(const TracedRequest& traced, size_t index) {
  const source::Trail& trail = traced.way.trail;
  if (trail.is_blank() && index < trail.steps.size()) return std::nullopt;
  while (index-- > 0) {
    if (trail.steps[index].is_editable) return EditCandidate{&traced, index};
  }
  return std::nullopt;
}

/// Whether the source still has the tolerance that failed: it comes to the logged value, or the log
/// echoes its text. A second `fix` could otherwise loosen it again.
bool is_known_to_be_current(const EditCandidate& candidate) {
  const TracedRequest& traced = *candidate.traced;
  const Span& value = candidate.step().value;
  if (traced.is_verified || !candidate.step().omitted.empty() || value.text() == "None")
    return true;
  if (value.language() == Language::python)
    return std::ranges::any_of(traced.assertion->sites.echoed,
                               [&](const Span& echoed) { return echoed.holds(value); });
  return source::statement_of(traced.site.anchor()).holds(value) &&
         contains(source::squeezed(traced.comparison().call), source::squeezed(value.text()));
}

class Chooser {
 public:
  Chooser(Project& project, const Policy& policy, const ChooserOptions& options)
      : project_(project),
        policy_(policy),
        options_(options),
        splitter_(project, asks_for_a_type(options.condition)) {}

  ChosenEdits choose(const std::vector<TracedRequest>& requests) && {
    std::map<Place, EditCandidates> open;
    for (const TracedRequest& traced : requests) {
      if (traced.tightens()) note_the_places_of(traced);
      if (!traced.asks_for_an_edit()) continue;
      const EditCandidate deepest = *step_back_from(traced, traced.way.trail.steps.size());
      open[place_of(deepest)].push_back(deepest);
    }
    while (!open.empty()) open = try_all(open);
    add_companions();
    // Candidates that came to one place in different turns are one edit.
    for (const auto& [place, candidates] : settled_) {
      OrDeclined<ChosenEdit> chosen = edit_for(candidates);
      if (chosen) chosen_.made.push_back(std::move(*chosen));
      for (const EditCandidate& candidate : chosen ? EditCandidates{} : candidates)
        chosen_.declined.emplace_back(candidate.traced, chosen.error());
    }
    for (const std::vector<ChosenEdit*>& group : siblings_among(chosen_.made))
      give_one_figure(group);
    return std::move(chosen_);
  }

 private:
  void note_the_places_of(const TracedRequest& traced) {
    for (size_t i = 0; i < traced.way.trail.steps.size(); ++i)
      tightened_users_[place_of({&traced, i})].push_back({&traced, i});
  }

  /// Adds the requests that only limit the tightening here. Nothing if another user of this value
  /// is edited elsewhere, since it would be tightened twice.
  std::optional<EditCandidates> with_limits(EditCandidates candidates) const {
    const auto users = tightened_users_.find(place_of(candidates.front()));
    if (users == tightened_users_.end() || candidates.front().traced->is_companion)
      return candidates;
    std::set<const TracedRequest*> here;
    for (const EditCandidate& candidate : candidates) here.insert(candidate.traced);
    for (const EditCandidate& user : users->second) {
      if (!here.insert(user.traced).second) continue;
      if (user.traced->asks_for_an_edit()) return std::nullopt;
      candidates.push_back(user);
    }
    return candidates;
  }

  static bool gains_too_little(const ChosenEdit& chosen) {
    constexpr double kLeastGain = 5;
    const TracedRequest& first = *chosen.branches.front().candidates.front().traced;
    return first.tightens() && !first.is_companion &&
           !(std::ranges::min(chosen.change.factors) * kLeastGain <= 1);
  }

  /// Settles the candidates that their place can serve, and moves the others a step back.
  std::map<Place, EditCandidates> try_all(std::map<Place, EditCandidates>& open) {
    std::map<Place, EditCandidates> next;
    for (auto& [place, candidates] : open) {
      const OrDeclined<ChosenEdit> chosen = edit_for(candidates);
      if (chosen) move_to_end(settled_[place], candidates);
      for (const EditCandidate& candidate : chosen ? EditCandidates{} : candidates) {
        // The reason at the test's own call says most; those from inside its helpers follow from
        // it.
        if (!candidate.step().level->caller || !reasons_.contains(candidate.traced))
          reasons_.insert_or_assign(candidate.traced, chosen.error());
        if (const std::optional<EditCandidate> back =
                step_back_from(*candidate.traced, candidate.index)) {
          next[place_of(*back)].push_back(*back);
        } else {
          chosen_.declined.emplace_back(candidate.traced, reasons_.at(candidate.traced));
        }
      }
    }
    return next;
  }

  void add_companions() {
    EditCandidates added;
    for (const auto& [place, candidates] : settled_) {
      for (const EditCandidate& candidate : candidates) {
        if (std::optional<TracedRequest> other =
                companion_of(project_, *candidate.traced, candidate.step())) {
          const TracedRequest& kept = chosen_.companions.emplace_back(std::move(*other));
          added.push_back({&kept, kept.way.trail.steps.size() - 1});
        }
      }
    }
    for (const EditCandidate& candidate : added) settled_[place_of(candidate)].push_back(candidate);
  }

  void give_one_figure(const std::vector<ChosenEdit*>& group) {
    for (ChosenEdit* chosen : group) {
      ChosenEdit alike = *chosen;
      alike.branches.front().siblings = group.front()->branches.front().candidates;
      OrDeclined<SourceChange> change = change_for(project_, alike.branches, alike.condition);
      if (change) alike.change = std::move(*change);
      if (change && is_within_policy(alike)) *chosen = std::move(alike);
    }
  }

  /// Whether a job that passes the test gets the new figure too.
  bool reaches_other_jobs(const ChosenEdit& chosen, const EditCandidate& candidate) const {
    const TracedRequest& traced = *candidate.traced;
    const bool is_by_type = chosen.branches.size() > 1 || takes_a_table(*traced.to) ||
                            traced.method == EditKind::setter || is_for_some_cases(candidate);
    return traced.passes_in_another_job() && options_.condition.empty() &&
           (!is_by_type || traced.request->other_cases.case_passes_elsewhere);
  }

  /// Why the edit would weaken the test for values or for jobs that did not ask.
  std::optional<DeclineReason> what_else_it_weakens(ChosenEdit& chosen) const {
    for (const Branch& branch : chosen.branches) {
      for (const EditCandidate& candidate : branch.candidates) {
        const TracedRequest& traced = *candidate.traced;
        const bool is_reached = reaches_other_jobs(chosen, candidate);
        chosen.loosens_other_jobs = chosen.loosens_other_jobs || is_reached;
        const bool has_own_figure =
            traced.method == EditKind::setter || is_for_some_cases(candidate);
        if (is_reached && traced.is_a_large_step() && !has_own_figure && !options_.edits_shared)
          return DeclineReason::other_jobs;
      }
      if (!branch.candidates.empty() && !chosen.change.is_relative &&
          std::ranges::any_of(branch.candidates, [](const EditCandidate& it) {
            return hides_small_values(*it.traced);
          }))
        return DeclineReason::small_values;
    }
    return std::nullopt;
  }

  OrDeclined<ChosenEdit> edit_for(const EditCandidates& asking) {
    const std::optional<EditCandidates> limited = with_limits(asking);
    if (!limited) return Declined{DeclineReason::needed_by_others};
    const EditCandidates& candidates = *limited;
    if (!options_.is_log_fresh && !std::ranges::all_of(candidates, is_known_to_be_current))
      return Declined{DeclineReason::may_be_stale};
    // In rounds, the next run shows what the later assertions need.
    ChosenEdit chosen{.other_uses = other_uses_of(project_, candidates, !options_.is_log_fresh)};
    if (chosen.other_uses.computes) return Declined{DeclineReason::used_by_tested_code};
    const Span& place = candidates.front().step().value;
    const bool is_in_test = candidates.front().traced->test().body.holds(place);
    if (!options_.edits_shared &&
        (!chosen.other_uses.others.empty() || chosen.other_uses.may_have_unseen_uses))
      return Declined{DeclineReason::shared};
    if (!options_.edits_shared && chosen.other_uses.is_a_large_step &&
        !chosen.other_uses.in_same_helper.empty())
      return Declined{DeclineReason::shared_in_helper};

    OrDeclined<std::vector<Branch>> branches = splitter_.branches_for(candidates);
    chosen.loosens_other_cases = !branches &&
                                 branches.error().reason == DeclineReason::several_types &&
                                 !is_in_test && options_.edits_shared;
    if (!branches && !chosen.loosens_other_cases) return branches.error();
    if (branches) chosen.branches = std::move(*branches);
    if (!branches) chosen.branches.push_back({"", candidates});
    chosen.other_tests = tests_behind(project_, chosen.other_uses.others);
    if (chosen.loosens_other_cases) {
      for (const EditCandidate& candidate : candidates)
        chosen.other_tests.push_back(&candidate.traced->test());
    }
    for (const Scope* test : chosen.other_tests) {
      if (const auto bar = options_.barred.find(test); bar != options_.barred.end())
        return Declined{bar->second, title_of(*test)};
    }
    return with_change(std::move(chosen));
  }

  OrDeclined<ChosenEdit> with_change(ChosenEdit chosen) {
    OrDeclined<std::string> condition = condition_to_write(
        project_, options_.condition, chosen.branches.front().candidates.front());
    if (!condition) return condition.error();
    chosen.condition = std::move(*condition);
    OrDeclined<SourceChange> change = change_for(project_, chosen.branches, chosen.condition);
    if (!change) return change.error();
    chosen.change = std::move(*change);
    if (const std::optional<DeclineReason> harm = what_else_it_weakens(chosen))
      return Declined{*harm};
    if (gains_too_little(chosen)) return Declined{DeclineReason::needed_by_others};
    if (!is_within_policy(chosen)) return Declined{DeclineReason::too_coarse};
    return chosen;
  }

  /// The advice has kept to the policy, but digits and whole factors can go past the advice.
  bool is_within_policy(const ChosenEdit& chosen) const {
    constexpr double kSlack = 1.001;
    for (size_t i = 0; i < chosen.branches.size(); ++i) {
      const double factor = chosen.change.factors[i];
      for (const auto& [traced, index] : chosen.branches[i].candidates) {
        const double value = traced->current * factor;
        if (!(value > traced->target * kSlack)) continue;
        const auto ceiling =
            traced->dtype() ? policy_.ceilings.find(*traced->dtype()) : policy_.ceilings.end();
        if (factor > policy_.max_loosening.value_or(HUGE_VAL) * kSlack ||
            (ceiling != policy_.ceilings.end() && value > ceiling->second * kSlack))
          return false;
      }
    }
    return true;
  }

  Project& project_;
  const Policy& policy_;
  const ChooserOptions& options_;
  CaseSplitter splitter_;
  std::map<Place, EditCandidates> settled_;
  std::map<Place, EditCandidates> tightened_users_;  ///< All whose tolerance passes through it.
  std::map<const TracedRequest*, Declined> reasons_;
  ChosenEdits chosen_;
};

}  // namespace

ChosenEdits choose_edits(Project& project, const Policy& policy,
                         const std::vector<TracedRequest>& requests,
                         const ChooserOptions& options) {
  return Chooser(project, policy, options).choose(requests);
}

}  // namespace nearmiss::fix
