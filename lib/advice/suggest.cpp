#include "advice/suggest.hpp"

#include <cmath>

#include <fmt/format.h>

#include "advice/replay.hpp"
#include "assertions/spelling.hpp"

namespace nearmiss {
namespace {

/// Drops the last bits that a division or a product has disturbed.
std::optional<double> cleaned(std::optional<double> value, double divisor) {
  return value ? parse_number(fmt::format("{:.12g}", *value / divisor)) : std::nullopt;
}

std::string spell_expression(const Plan& plan, const std::string& old) {
  if (plan.move == Move::add) return fmt::format("{} + {}", old, format_literal(plan.value));
  if (plan.move != Move::multiply) return {};
  const bool is_one_term =
      is_identifier(old) || (old.starts_with('(') && old.find(')') == old.size() - 1);
  // Rust does not multiply an integer with a float.
  const bool is_whole = plan.to->language != Language::rust && plan.value < 1000;
  return fmt::format(fmt::runtime(is_one_term ? "{} * {}" : "{} * ({})"),
                     is_whole ? format_brief(plan.value) : format_literal(plan.value), old);
}

std::optional<double> times_looser(const Plan& plan, const Demand& demand) {
  const Comparison& comparison = *demand.comparison;
  const Tolerance& before = comparison.tolerance;
  const Tolerance now = planned_tolerance(plan, comparison);
  if (plan.move == Move::multiply) return plan.value;
  if (plan.move == Move::ulps)
    return before.ulps > 0 ? std::optional(plan.value / *before.ulps) : std::nullopt;
  const auto knob = plan.move == Move::rtol ? &Tolerance::rtol : &Tolerance::atol;
  double ratio = (now.*knob).value_or(0) / (before.*knob).value_or(0);
  if (!std::isfinite(ratio)) {
    const Measurement& measured = *demand.measured;
    double scale = measured.absolute ? 0 : 1;
    if (measured.absolute && measured.relative > 0) scale = *measured.absolute / *measured.relative;
    scale = measured.scale.value_or(scale);
    ratio = allowance(comparison.rule, now, scale) / allowance(comparison.rule, before, scale);
  }
  return std::isfinite(ratio) && ratio >= 1 ? std::optional(ratio) : std::nullopt;
}

/// A helper's arguments are its own, so this names the figure and not how to pass it.
std::string describe_effective(const Suggestion& suggestion) {
  const Tolerance& now = suggestion.tolerance;
  if (suggestion.factor)
    return fmt::format("{} times the helper's tolerance", format_brief(*suggestion.factor));
  if (now.digits) return fmt::format("effective {} decimals", *now.digits);
  if (now.ulps) return fmt::format("effective {} ULPs", format_brief(*now.ulps));
  const double value = (suggestion.moves_rtol ? now.rtol : now.atol).value_or(0);
  return fmt::format("effective {} {}", suggestion.moves_rtol ? "rtol" : "atol",
                     format_literal(value));
}

std::string why_a_lower_bound(const Plan& plan, const Comparison& comparison) {
  if (plan.move == Move::rtol && comparison.rel_is_partial && !comparison.hides_more) {
    return "The log's relative error skips elements whose expected value is 0. If one of those "
           "failed too, it needs an atol.";
  }
  const auto prints_alike = [](const Pair& pair) { return pair.gap() == 0; };
  if (!comparison.max_abs && !comparison.max_rel && !comparison.mismatches.empty() &&
      std::ranges::all_of(comparison.mismatches, prints_alike))
    return "The values print alike, so this figure covers all that their digits hide.";
  if (plan.from->in_log.rule_is_unknown)
    return "The assertion's rule is unknown, so this is the least that it needs.";
  if (!comparison.lists_all && comparison.mismatched > comparison.mismatches.size() &&
      !comparison.mismatches.empty()) {
    const uint64_t hidden = *comparison.mismatched - comparison.mismatches.size();
    return hidden == 1 ? "1 mismatch is not shown."
                       : fmt::format("{} mismatches are not shown.", hidden);
  }
  return "The log hides elements that may need more.";
}

void add_notes(const Plan& plan, const Comparison& comparison, Suggestion& suggestion) {
  std::vector<std::string>& notes = suggestion.notes;
  if (!plan.is_guaranteed) notes.push_back(why_a_lower_bound(plan, comparison));
  if (plan.coarser_digits) {
    notes.push_back(fmt::format(
        "`{}` would pass too, but allows {}.",
        replace_all(plan.from->digits.text, "$value", std::to_string(*plan.coarser_digits)),
        format_brief(comparison.rule.digit_factor * power_of_ten(-*plan.coarser_digits))));
  }
  if (plan.to->written == KnobsToWrite::rtol_with_atol && plan.from == plan.to &&
      plan.move == Move::atol && !comparison.tolerance.rtol &&
      find_calls(comparison.call, *plan.to).empty()) {
    notes.emplace_back("`abs=` alone switches the relative tolerance off, so keep any `rel=`.");
  }
  if (plan.to->written == KnobsToWrite::both &&
      (!suggestion.tolerance.atol || !suggestion.tolerance.rtol)) {
    notes.emplace_back("The other tolerance is cut off in the log; write it out unchanged.");
  }
  if (!plan.from->advice.note.empty()) notes.push_back(plan.from->advice.note);
  if (!plan.to->advice.note.empty() && plan.to->advice.note != plan.from->advice.note)
    notes.push_back(plan.to->advice.note);
}

}  // namespace

std::optional<double> times_looser(const Plan& plan, const std::vector<Demand>& demands) {
  std::optional<double> most;
  for (const Demand& demand : demands) most = std::max(most, times_looser(plan, demand));
  return most;
}

Tolerance as_written(Tolerance effective, const Comparison& comparison) {
  effective.atol = cleaned(effective.atol, comparison.tolerance_multiplier);
  effective.rtol = cleaned(effective.rtol, comparison.tolerance_multiplier);
  return effective;
}

Suggestion suggest(const Plan& plan, const Demand& demand, std::optional<Dtype> dtype,
                   bool through_helper) {
  const Comparison& comparison = *demand.comparison;
  const Tolerance effective = planned_tolerance(plan, comparison);
  Suggestion suggestion{
      .family = plan.to->id,
      .tolerance = as_written(effective, comparison),
      .moves_rtol = plan.move == Move::rtol || (plan.move == Move::multiply && !effective.atol),
      .guarantee = plan.is_guaranteed ? Guarantee::sufficient : Guarantee::lower_bound,
      .room = plan.room,
      .headroom =
          (plan.move == Move::digits ? effective.atol.value_or(0) : plan.value) / plan.needed};
  if (plan.move == Move::multiply) suggestion.factor = plan.value;
  if (plan.move == Move::add) suggestion.addend = plan.value;
  const Rewrite rewrite{*plan.from,
                        *plan.to,
                        as_written(comparison.tolerance, comparison),
                        suggestion.tolerance,
                        dtype,
                        spell_expression(plan, comparison.tolerance_expression),
                        comparison.tolerance_expression};
  if (through_helper) {
    suggestion.change = describe_effective(suggestion);
  } else {
    suggestion.change = spell_change(rewrite);
    suggestion.code = spell_statement(rewrite, comparison.call);
    suggestion.change_is_code = !plan.to->form.empty();
  }
  add_notes(plan, comparison, suggestion);
  if (!through_helper && dtype && is_narrow(*dtype))
    suggestion.caveat = plan.to->advice.caveat_for_half;
  return suggestion;
}

}  // namespace nearmiss
