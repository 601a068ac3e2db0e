// The decision. A failure is rounding if the precision explains it, or if it is a near miss of code
// that is known to be the same. It is suspect if it shows a sign of a bug or is far too large, and
// else unclear.

#include "verdict/verdict.hpp"

#include <cmath>

#include "verdict/doubts.hpp"
#include "verdict/next_step.hpp"
#include "verdict/signs.hpp"

namespace nearmiss {
namespace {

/// Whether a test for rounding holds, and the reason either way.
struct Check {
  bool holds = false;
  Reason reason;
};

Check check_precision(const VerdictInput& input) {
  const double error = input.error().strict;
  if (error <= input.own_budget()) {
    if (std::optional<Reason> doubt = find_doubt(input)) return {false, std::move(*doubt)};
    // A precision that is guessed from the tolerance is only the near miss in another form.
    const bool blames_code =
        input.code_has_changed() || (input.test.fails_alike_everywhere && !input.test.same_code);
    const bool holds = !(input.is_guessed_from_tolerance() && blames_code);
    return {holds, input.about_error(holds ? Rule::precision : Rule::precision_is_a_guess, error,
                                     input.own_budget())};
  }
  const double of_tf32 = input.budget_in(Dtype::f16);
  if (input.tf32() == Tf32Support::no || error > of_tf32 || input.code_has_changed())
    return {false, input.about_error(Rule::beyond_precision, error, input.own_budget())};
  const bool holds = input.tf32() == Tf32Support::yes;
  Reason reason = input.about_error(holds ? Rule::tf32 : Rule::tf32_possible, error, of_tf32);
  reason.subject = input.test.platform.accelerator;
  return {holds, reason};
}

/// The author already allows nearly this much, for conditioning that the log cannot show. A small
/// bug looks the same, so the code must be known not to have changed.
Check check_near_miss(const VerdictInput& input) {
  const std::optional<double>& over = input.measured.over;
  const std::optional<SameCode>& same_code = input.test.same_code;
  const bool passes_somewhere = same_code && *same_code <= SameCode::passes_elsewhere;
  const double nearest = passes_somewhere ? kNearMissIfItPassesElsewhere : kNearMiss;
  const double material = material_error(input.own_budget());
  if (input.code_has_changed()) {
    const bool is_named = input.test.baseline_pass == BaselinePass::named;
    return {false, {is_named ? Rule::passed_in_baseline : Rule::green_baseline, over}};
  }
  if (input.test.fails_alike_everywhere && !passes_somewhere)
    return {false, {Rule::same_on_every_platform, over}};
  if (!over) return {false, {Rule::no_tolerance}};
  if (!(*over <= nearest)) {
    return {false,
            {.rule = Rule::beyond_near_miss,
             .measured = over,
             .limit = nearest,
             .is_upper_bound = input.error_is_hidden()}};
  }
  if (input.error().strict > material)
    return {false,
            input.about_error(Rule::too_large_for_near_miss, input.error().strict, material)};
  const std::optional<double>& share = input.measured.mismatched_share;
  if (input.comparison.total >= kFewestForAShare && share > kShiftedShare)
    return {false, {Rule::most_elements_miss, share, kShiftedShare}};
  if (!same_code) return {false, {Rule::near_miss_alone, over, nearest}};
  const ScaleBasis scale_basis = input.measured.relative.value_or(HUGE_VAL) <= material
                                     ? ScaleBasis::shown
                                     : input.error().scale_basis;
  return {
      true,
      {.rule = Rule::near_miss, .measured = over, .limit = nearest, .scale_basis = scale_basis}};
}

/// Whether the error is over the limit by more than a guess of the data's size can account for.
/// The test's own tolerance is a second guide to that size, and a close one if it has held here.
bool is_surely_over(const VerdictInput& input, double limit) {
  const ScaledError error = input.error();
  const bool is_guessed =
      error.scale_basis == ScaleBasis::unit || error.scale_basis == ScaleBasis::sum;
  const double telling = input.code_has_changed() ? kNearMiss : kUnseenScale;
  const bool is_in_doubt = is_guessed && !(input.measured.over > telling);
  return error.lenient > (is_in_doubt ? kUnseenScale : 1) * limit;
}

/// Between a material error and a gross one, only a loose tolerance keeps a result in doubles from
/// being suspect. Few tests have one, so where the log shows none it is not assumed.
double gross_limit(const VerdictInput& input) {
  const bool is_in_doubles = !input.is_assumed() && input.measured.precision.coarsest == Dtype::f64;
  const double budget = input.lenient_budget();
  return is_in_doubles && !input.measured.over ? material_error(budget) : gross_error(budget);
}

bool is_gross(const VerdictInput& input) {
  // One element in millions that is barely over is the tail that the tolerance was set for.
  const bool is_tail = input.measured.mismatched_share.value_or(1) <= kRareShare;
  // A test of quantised results can allow an error that is gross by any other measure.
  const bool is_own_measure = input.comparison.metric != Metric::elements;
  if (input.measured.over.value_or(HUGE_VAL) <= kNearMiss && (is_tail || is_own_measure))
    return false;
  return is_surely_over(input, gross_limit(input));
}

double doubt_of_a_residual(const VerdictInput& input) {
  return input.error().scale_basis == ScaleBasis::residual ? kUnseenScale : 1;
}

bool is_far_from_both(const VerdictInput& input) {
  // An exact test says nothing of an iteration, which may stop once half the digits are right.
  if (input.measured.over == HUGE_VAL && input.test.same_code &&
      input.error().lenient <= std::sqrt(epsilon(input.measured.precision.dtype)))
    return false;
  return input.measured.over > kFarOver &&
         input.error().lenient > kFarBudgets * doubt_of_a_residual(input) * input.lenient_budget();
}

/// The same arithmetic passed this test, so neither conditioning nor TF32 is an excuse.
double limit_after_a_pass(const VerdictInput& input) {
  return kFarBudgets * doubt_of_a_residual(input) *
         budget(input.measured.precision.coarsest, input.test.terms);
}

std::optional<Judgement> judge_by_size(const VerdictInput& input, const Reason& of_near_miss) {
  const double error = input.error().lenient;
  if (is_gross(input))
    return Judgement{Verdict::suspect, {input.about_error(Rule::gross, error, gross_limit(input))}};
  if (is_far_from_both(input)) {
    return Judgement{Verdict::suspect,
                     {input.about_error(Rule::beyond_precision, error, input.own_budget()),
                      {Rule::far_from_both, input.measured.over, kFarOver}}};
  }
  const double limit = limit_after_a_pass(input);
  if (!input.code_has_changed() || !is_surely_over(input, limit)) return std::nullopt;
  return Judgement{Verdict::suspect,
                   {input.about_error(Rule::far_after_a_pass, error, limit), of_near_miss}};
}

}  // namespace

Judgement as_rounding(const VerdictInput& input, Reason reason) {
  const Failure& failure = *input.test.failure;
  if (!failure.crashed && failure.other_failure.empty())
    return {Verdict::rounding, {std::move(reason)}};
  return {Verdict::unclear,
          {{.rule = Rule::also_failed, .subject = failure.other_failure}, std::move(reason)},
          NextStep::other_failure};
}

Judgement judge(const VerdictInput& input) {
  if (const auto sign = find_sign_of_a_bug(input)) return {Verdict::suspect, {*sign}};
  if (!input.measured.error)
    return {Verdict::unclear, {{Rule::no_error_size}}, what_would_show_figures(input)};
  if (!input.measured.explains_failure)
    return {Verdict::unclear,
            {{Rule::figures_pass, input.measured.over, 1}},
            what_would_show_figures(input)};

  const Check precision = check_precision(input);
  const Check near_miss = check_near_miss(input);
  if (precision.holds || near_miss.holds)
    return as_rounding(input, precision.holds ? precision.reason : near_miss.reason);
  if (std::optional<Judgement> by_size = judge_by_size(input, near_miss.reason))
    return std::move(*by_size);
  return {Verdict::unclear,
          {precision.reason, near_miss.reason},
          what_would_settle(input, precision.reason.rule, near_miss.reason.rule)};
}

}  // namespace nearmiss
