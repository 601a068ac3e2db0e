#include "advice/replay.hpp"

#include <algorithm>
#include <cmath>

namespace nearmiss {
namespace {

bool switches(const Plan& plan) {
  return !plan.from->advice.replacement.empty() && plan.from != plan.to;
}

/// The tolerance that the plan starts from. An assertion that is switched to starts from nothing.
Tolerance starting_tolerance(const Plan& plan, const Comparison& comparison) {
  if (!switches(plan))
    return {.atol = comparison.tolerance.atol, .rtol = comparison.tolerance.rtol};
  // Its default rtol would otherwise come into force.
  const bool spells_zero =
      plan.to->written == KnobsToWrite::both || !plan.to->rtol.defaults.empty();
  return spells_zero ? kExact : Tolerance{};
}

/// Elements that stand for the printed maxima: none of the hidden ones can need more.
std::vector<Pair> witnesses(const Comparison& comparison, bool for_rtol) {
  std::vector<Pair> pairs = comparison.ruled_pairs();
  if (comparison.lists_all || !comparison.aggregates.empty()) return pairs;
  const std::optional<Printed>& relative = comparison.max_rel;
  const bool has_relative = relative && relative->value > 0 && std::isfinite(relative->value);
  const auto add = [&](double gap, double size) {
    // A tiny gap would be lost if it were added to the value.
    pairs.push_back(gap > size * 1e-6 ? Pair{size + gap, size} : Pair{size, size, gap});
  };
  if (for_rtol && relative) {
    const double size =
        comparison.max_abs && has_relative ? comparison.max_abs->value / relative->value : 1;
    add(has_relative ? relative->upper() * size : 1, has_relative ? size : 0);
  } else if (comparison.max_abs) {
    const bool bounds_size = has_relative && !comparison.rel_is_partial && !for_rtol;
    add(comparison.max_abs->upper(),
        bounds_size ? comparison.max_abs->value / relative->upper() : 0);
  }
  return pairs;
}

}  // namespace

const PassRule& rule_of(const Plan& plan, const Comparison& comparison) {
  return switches(plan) ? plan.to->advice.rule : comparison.rule;
}

Tolerance planned_tolerance(const Plan& plan, const Comparison& comparison) {
  Tolerance tolerance = starting_tolerance(plan, comparison);
  const double effective = plan.value * comparison.tolerance_multiplier;
  std::optional<double>& only_knob = tolerance.atol ? tolerance.atol : tolerance.rtol;
  switch (plan.move) {
    case Move::atol:
      tolerance.atol = effective;
      break;
    case Move::rtol:
      tolerance.rtol = effective;
      break;
    case Move::digits:
      tolerance.digits = static_cast<int>(plan.value);
      tolerance.atol = comparison.rule.digit_factor * power_of_ten(-*tolerance.digits);
      break;
    case Move::ulps:
      tolerance.ulps = plan.value;
      break;
    case Move::multiply:
      only_knob = only_knob.value_or(0) * plan.value;
      break;
    case Move::add:
      only_knob = only_knob.value_or(0) + plan.value;
      break;
  }
  return tolerance;
}

std::optional<Need> need_of(const Plan& plan, const Comparison& comparison, bool for_rtol,
                            double epsilon, double stretch) {
  const PassRule& rule = rule_of(plan, comparison);
  const Tolerance start = starting_tolerance(plan, comparison);
  const std::vector<Pair> pairs = witnesses(comparison, for_rtol);
  // The smaller elements that a relative maximum stands for get nothing from atol.
  const bool adds = rule.combine == Combine::sum && (!for_rtol || comparison.lists_all);
  const double noise = 1 + (rule.in_double ? 0 : 4 * epsilon);
  double need = 0;
  for (const Pair& pair : pairs) {
    const double gap = pair.largest_gap() * noise * stretch;
    const double scale = scale_of(pair, rule.scale);
    if (for_rtol) {
      need = std::max(need, (gap - (adds ? start.atol.value_or(0) : 0)) / scale);
    } else if (pair.allowed > 0 && start.atol) {
      need = std::max(need, gap / *pair.allowed * *start.atol);
    } else {
      need = std::max(need, gap - (adds ? start.rtol.value_or(0) * scale : 0));
    }
  }
  if (!(need > 0) || !std::isfinite(need)) return std::nullopt;
  const bool covered =
      for_rtol ? comparison.max_rel && !comparison.rel_is_partial : comparison.max_abs.has_value();
  // Elements that passed the old assertion, unseen, need not pass another one.
  const bool may_break_others =
      switches(plan) && !comparison.tolerance.atol && comparison.mismatched > 1;
  return Need{need,
              (comparison.lists_all || covered) && !comparison.hides_more && !may_break_others};
}

bool replays(const Plan& plan, const Comparison& comparison, std::optional<Dtype> dtype) {
  const Tolerance tolerance = planned_tolerance(plan, comparison);
  const bool for_rtol = tolerance.rtol != starting_tolerance(plan, comparison).rtol;
  return std::ranges::all_of(witnesses(comparison, for_rtol), [&](const Pair& pair) {
    Tolerance own = tolerance;
    if (pair.allowed && comparison.tolerance.atol > 0 && own.atol) {
      own.atol = plan.move == Move::add ? *pair.allowed + plan.value
                                        : *pair.allowed * (*own.atol / *comparison.tolerance.atol);
    }
    return passes(rule_of(plan, comparison), own, pair, compared_in(dtype.value_or(Dtype::f64)));
  });
}

}  // namespace nearmiss
