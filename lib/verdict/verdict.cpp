// The decision. A failure is rounding only if one of two witnesses speaks for it and nothing speaks
// against it. It is suspect if it shows a sign of a bug or is far too large, and else unclear.

#include "verdict/verdict.hpp"

#include <cmath>

#include "verdict/settle.hpp"
#include "verdict/signs.hpp"

namespace nearmiss {
namespace {

struct Testimony {
  bool speaks = false;
  Reason reason;
};

/// The first witness: the precision explains the error, however far over the tolerance that is.
Testimony hear_precision(const Case& facts) {
  const double error = facts.error().strict;
  if (error <= facts.own_budget()) {
    // A precision that is guessed from the tolerance is only the near miss in another form.
    const bool blames_code = facts.passed_before() || facts.finding.fails_alike_everywhere;
    const bool speaks = !(facts.is_guessed_from_tolerance() && blames_code);
    return {speaks, facts.about_error(speaks ? Rule::precision : Rule::precision_is_a_guess, error,
                                      facts.own_budget())};
  }
  const double of_tf32 = facts.budget_in(Dtype::f16);
  if (facts.tf32() == Tf32Support::no || error > of_tf32 || facts.passed_before())
    return {false, facts.about_error(Rule::beyond_precision, error, facts.own_budget())};
  const bool speaks = facts.tf32() == Tf32Support::yes;
  Reason reason = facts.about_error(speaks ? Rule::tf32 : Rule::tf32_possible, error, of_tf32);
  reason.subject = facts.finding.platform.accelerator;
  return {speaks, reason};
}

/// The second witness: the author already allows nearly this much, for conditioning that the log
/// cannot show.
Testimony hear_near_miss(const Case& facts) {
  const std::optional<double>& over = facts.measured.over;
  const double nearest =
      facts.finding.passes_on().empty() ? kNearMiss : kNearMissIfItPassesElsewhere;
  const double material = material_error(facts.own_budget());
  if (facts.finding.baseline_pass == BaselinePass::inferred)
    return {false, {Rule::green_baseline, over}};
  if (facts.passed_before()) return {false, {Rule::passed_in_baseline, over}};
  if (facts.finding.fails_alike_everywhere) return {false, {Rule::same_on_every_platform, over}};
  if (!over) return {false, {Rule::no_tolerance}};
  if (!(*over <= nearest)) return {false, {Rule::beyond_near_miss, over, nearest}};
  if (facts.error().strict > material)
    return {false,
            facts.about_error(Rule::too_large_for_near_miss, facts.error().strict, material)};
  const std::optional<double>& share = facts.measured.mismatched_share;
  if (facts.comparison.total >= kFewestForAShare && share > kShiftedShare)
    return {false, {Rule::most_elements_miss, share, kShiftedShare}};
  const Yardstick yardstick = facts.measured.relative.value_or(HUGE_VAL) <= material
                                  ? Yardstick::shown
                                  : facts.error().yardstick;
  return {true,
          {.rule = Rule::near_miss, .measured = over, .limit = nearest, .yardstick = yardstick}};
}

bool is_gross(const Case& facts) {
  // One element in millions that is barely over is the tail that the tolerance was set for.
  const bool is_tail = facts.measured.mismatched_share.value_or(1) <= kRareShare;
  // A test of quantised results can allow an error that is gross by any other measure.
  const bool is_own_measure = facts.comparison.metric != Metric::elements;
  if (facts.measured.over.value_or(HUGE_VAL) <= kNearMiss && (is_tail || is_own_measure))
    return false;
  return facts.error().lenient > gross_error(facts.lenient_budget());
}

bool is_far_from_both(const Case& facts) {
  const double doubt = facts.error().yardstick == Yardstick::residual ? kUnseenScale : 1;
  return facts.measured.over > kFarOver &&
         facts.error().lenient > kFarBudgets * doubt * facts.lenient_budget();
}

}  // namespace

Judgement judge(const Case& facts) {
  if (const auto sign = find_sign_of_a_bug(facts)) return {Verdict::suspect, {*sign}};
  if (!facts.measured.error) return {Verdict::unclear, {{Rule::no_error_size}}, Settler::values};
  if (!facts.measured.explains_failure)
    return {Verdict::unclear, {{Rule::figures_pass, facts.measured.over, 1}}, Settler::values};

  const Testimony precision = hear_precision(facts);
  const Testimony near_miss = hear_near_miss(facts);
  if (precision.speaks || near_miss.speaks) {
    const Failure& failure = *facts.finding.failure;
    const Reason& witness = precision.speaks ? precision.reason : near_miss.reason;
    if (failure.crashed || !failure.other_failure.empty())
      return {Verdict::unclear,
              {{.rule = Rule::also_failed, .subject = failure.other_failure}, witness},
              Settler::other_failure};
    return {Verdict::rounding, {witness}};
  }
  if (is_gross(facts)) {
    const double limit = gross_error(facts.lenient_budget());
    return {Verdict::suspect, {facts.about_error(Rule::gross, facts.error().lenient, limit)}};
  }
  if (is_far_from_both(facts)) {
    const Reason beyond =
        facts.about_error(Rule::beyond_precision, facts.error().lenient, facts.own_budget());
    return {Verdict::suspect, {beyond, {Rule::far_from_both, facts.measured.over, kFarOver}}};
  }
  return {Verdict::unclear,
          {precision.reason, near_miss.reason},
          what_would_settle(facts, precision.reason.rule)};
}

}  // namespace nearmiss
