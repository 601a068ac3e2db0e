#include "pipeline/edits/from_audit.hpp"

#include <algorithm>
#include <deque>
#include <map>

#include "advice/advise.hpp"
#include "facts/margins.hpp"
#include "facts/measure.hpp"
#include "pipeline/edits/from_advice.hpp"
#include "report/wording.hpp"
#include "runners/dialect.hpp"
#include "verdict/limits.hpp"

namespace nearmiss {
namespace {

std::optional<fix::DeclineReason> why_not_tightened(const AuditedAssertion& audited) {
  if (!audited.why_not_tightened) return std::nullopt;
  if (audited.why_not_tightened == WhyNotTightened::other_cases)
    return fix::DeclineReason::unseen_cases;
  if (audited.why_not_tightened == WhyNotTightened::far_off) return fix::DeclineReason::far_off;
  return audited.why_not_tightened == WhyNotTightened::unseeded ? fix::DeclineReason::unseeded
                                                                : fix::DeclineReason::not_measured;
}

bool has_one_tolerance(const AuditedAssertion& audited) {
  return std::ranges::all_of(audited.cases, [](const RecordedCase& it) {
    return std::ranges::all_of(it.assertion->margins, [](const Margin& margin) {
      return margin.tolerance == Tolerance{};
    });
  });
}

class AuditRequester {
 public:
  AuditRequester(fix::Project& project, const AuditChoices& choices, const Families& families,
                 const Policy& policy, const fix::Options& options)
      : choices_(choices),
        families_(families),
        policy_(policy),
        planner_(project, families, policy, options) {}

  fix::Fixes plan(const Audit& audit) && {
    // Within these files, whatever may share a tolerance says what it needs.
    std::set<std::string_view> files;
    std::map<std::pair<std::string_view, uint64_t>, std::vector<const AuditedAssertion*>> by_line;
    for (const AuditedAssertion& audited : audit.assertions) {
      if (asks_to_tighten(audited)) files.insert(audited.file);
      by_line[{audited.file, audited.location().line}].push_back(&audited);
    }
    for (const auto& [line, on_line] : by_line) {
      const auto may_be_shared = [&](const AuditedAssertion* it) {
        return it->is_stated || asks_to_tighten(*it);
      };
      const bool takes_part =
          files.contains(line.first) && std::ranges::any_of(on_line, may_be_shared);
      for (const AuditedAssertion* audited : on_line) {
        if (takes_part) tighten(*audited);
        if (choices_.widens && audited->flaw == Flaw::fragile && may_edit(*audited))
          widen(*audited, on_line);
      }
    }
    return std::move(planner_).finish();
  }

 private:
  bool may_edit(const AuditedAssertion& audited) const {
    return audited.is_a_finding() && !is_spared(audited);
  }

  bool is_spared(const AuditedAssertion& audited) const {
    return audited.is_silenced || std::ranges::any_of(audited.cases, [&](const RecordedCase& it) {
             return choices_.spared.contains(std::string(without_its_case(it.test->test)));
           });
  }

  bool asks_to_tighten(const AuditedAssertion& audited) const {
    if (!may_edit(audited)) return false;
    if (audited.flaw == Flaw::cannot_fail) return audited.blindness == Blindness::zeros_pass;
    return audited.flaw == Flaw::loose && (audited.is_stated || choices_.tightens_defaults);
  }

  fix::EditRequest request_for(const RecordedCase& recorded, const Margin& margin) {
    Failure test{.test = recorded.test->test,
                 .runner = std::string(name_of(recorded.recording->recorder))};
    apply_dialect(test);
    const Comparison& comparison =
        comparisons_.emplace_back(comparison_from_margin(*recorded.assertion, margin));
    const Dtype dtype = comparison.dtype.value_or(Dtype::f64);
    return {.test = test.test_case(),
            .identity = stable_hash(test.test),
            .function = stable_hash(without_its_case(test.test)),
            .seen = {&comparison,
                     measure(comparison, families_.syntax(comparison.family),
                             InferredDtype{dtype, DtypeSource::record}, OpKind::unknown, false),
                     dtype},
            .other_cases = {.are_all_named = true},
            .now = comparison.tolerance};
  }

  void tighten(const AuditedAssertion& audited) {
    std::optional<fix::DeclineReason> reason = why_not_tightened(audited);
    if (!reason && !has_one_tolerance(audited)) reason = fix::DeclineReason::varies;
    const bool stays = reason || is_spared(audited);
    const bool asks = asks_to_tighten(audited);
    for (const RecordedCase& recorded : audited.cases) {
      fix::EditRequest request = request_for(recorded, recorded.assertion->margins.front());
      request.direction = fix::Direction::tighter;
      request.is_only_a_limit = !asks;
      request.keeps_a_default = audited.flaw != Flaw::cannot_fail && !choices_.tightens_defaults;
      request.wanted = {.family = recorded.assertion->family,
                        .tolerance = stays ? request.now : audited.tightened};
      if (!reason) request.wanted.code = describe_tolerance(request.wanted.tolerance);
      if (reason && !request.is_only_a_limit) {
        planner_.add_declined(request, {*reason});
        continue;
      }
      add_each_knob(request);
    }
  }

  void add_each_knob(const fix::EditRequest& request) {
    constexpr double kWorthAnEdit = 10;
    for (const auto knob : {&Tolerance::rtol, &Tolerance::atol}) {
      const double now = (request.now.*knob).value_or(0);
      if (now == 0) continue;
      fix::EditRequest one = request;
      one.wanted.moves_rtol = knob == &Tolerance::rtol;
      // The other knob stays, should it have to be written out beside this one.
      const auto other = one.wanted.moves_rtol ? &Tolerance::atol : &Tolerance::rtol;
      one.wanted.tolerance.*other = request.now.*other;
      one.is_only_a_limit =
          request.is_only_a_limit ||
          (request.wanted.tolerance.*knob).value_or(now) * kWorthAnEdit > now * 1.01;
      planner_.add(std::move(one));
    }
  }

  /// It gets the advice for the failure that it would have, if another platform moved it by its
  /// noise.
  void widen(const AuditedAssertion& audited, const std::vector<const AuditedAssertion*>& on_line) {
    std::vector<std::string>& others = other_cases_.emplace_back();
    for (const AuditedAssertion* other : on_line) {
      for (const RecordedCase& recorded : other->cases) {
        if (other->flaw != Flaw::fragile) others.push_back(recorded.test->test);
      }
    }
    for (const RecordedCase& recorded : audited.cases) {
      for (const Margin& margin : recorded.assertion->margins) {
        Margin moved = margin;
        moved.error += kWithinNoise * margin.noise.value_or(0);
        moved.relative += kWithinNoise * margin.relative_noise;
        moved.is_all_noise = is_a_residual(margin);
        const double over = margin.over + kWithinNoise * margin.over_noise;
        if (over <= 1 && moved.error <= allowed_by(tolerance_of(*recorded.assertion, margin),
                                                   *recorded.assertion, margin))
          continue;
        fix::EditRequest request = request_for(recorded, moved);
        request.other_cases.passed = others;
        ask_to_widen(std::move(request));
      }
    }
  }

  void ask_to_widen(fix::EditRequest request) {
    const std::optional<Suggestion> suggestion =
        request.seen.measured.error
            ? advise_within({}, {}, {&request.seen, {Verdict::rounding}}, families_, policy_)
            : std::nullopt;
    if (!suggestion)
      return planner_.add_declined(std::move(request), {fix::DeclineReason::too_coarse});
    request.wanted = as_new_tolerance(*suggestion);
    planner_.add(std::move(request));
  }

  const AuditChoices& choices_;
  const Families& families_;
  const Policy& policy_;
  fix::EditPlanner planner_;
  // The requests point to these.
  std::deque<Comparison> comparisons_;
  std::deque<std::vector<std::string>> other_cases_;
};

}  // namespace

fix::Fixes edits_for_audit(fix::Project& project, const Audit& audit, const AuditChoices& choices,
                           const Families& families, const Policy& policy,
                           const fix::Options& options) {
  return AuditRequester(project, choices, families, policy, options).plan(audit);
}

}  // namespace nearmiss
