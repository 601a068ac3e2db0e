#include "advice/plan.hpp"

#include <algorithm>
#include <cmath>

#include "advice/replay.hpp"
#include "advice/too_loose.hpp"
#include "assertions/spelling.hpp"
#include "facts/location.hpp"
#include "support/lists.hpp"

namespace nearmiss {
namespace {

/// The one knob that the test's own call gives, if it gives just one.
std::optional<Move> knob_of_the_author(const Comparison& comparison, const Syntax& syntax) {
  const Frame* own = own_frame(comparison.frames);
  const std::string& source = own == nullptr || own->source.empty() ? comparison.call : own->source;
  const std::vector<EchoedCall> calls = find_calls(source, syntax);
  if (calls.size() != 1) return std::nullopt;
  const bool gives_rtol = !knob_value(calls.front(), syntax.rtol).empty();
  const bool gives_atol = !knob_value(calls.front(), syntax.atol).empty();
  if (gives_rtol == gives_atol) return std::nullopt;
  return gives_rtol ? Move::rtol : Move::atol;
}

class TolerancePlanner {
 public:
  TolerancePlanner(const std::vector<Demand>& demands, const Families& families,
                   const PlanOptions& options, bool must_keep_check_on)
      : demands_(demands),
        families_(families),
        options_(options),
        must_keep_check_on_(must_keep_check_on),
        first_(*demands.front().comparison),
        from_(families.syntax(first_.family)) {}

  std::optional<Plan> plan() const {
    if (from_.ulps) return plan_ulps();
    const Syntax* to =
        from_.advice.replacement.empty() ? &from_ : &families_.syntax(from_.advice.replacement);
    if (!to->advice.without_dtype.empty() && !options_.dtype_is_stated)
      to = &families_.syntax(to->advice.without_dtype);
    if (from_.digits && first_.tolerance.digits) return plan_digits(*to);
    if (!first_.tolerance_expression.empty()) return plan_expression();
    if (options_.only) return plan_knob(*to, *options_.only);
    const auto by_atol = to->atol ? plan_knob(*to, Move::atol) : std::nullopt;
    const auto by_rtol = to->rtol ? plan_knob(*to, Move::rtol) : std::nullopt;
    if (!by_atol || !by_rtol) return by_atol ? by_atol : by_rtol;
    const std::optional<Move> chosen = knob_of_the_author(first_, from_);
    if (chosen == Move::atol && is_a_small_step(*by_atol, first_.tolerance.atol)) return by_atol;
    if (chosen == Move::rtol && is_a_small_step(*by_rtol, first_.tolerance.rtol) &&
        !any_near_zero() && (by_rtol->is_guaranteed || !shows_zeros()))
      return by_rtol;
    return prefers_rtol(*by_atol, *by_rtol) ? by_rtol : by_atol;
  }

 private:
  /// With the dtype unknown, the coarsest common one is the safe assumption.
  double step() const { return epsilon(options_.dtype.value_or(Dtype::bf16)); }

  bool any_near_zero() const { return std::ranges::any_of(demands_, &Demand::near_zero); }

  /// What an error of this many times the demand's needs, in the unit of the plan's value.
  std::optional<Need> need_as_written(const Plan& plan, const Demand& demand, bool for_rtol,
                                      double stretch) const {
    const Comparison& comparison = *demand.comparison;
    std::optional<Need> need = need_of(plan, comparison, for_rtol, step(), stretch);
    if (!need) return std::nullopt;
    const double current =
        (for_rtol ? comparison.tolerance.rtol : comparison.tolerance.atol).value_or(0);
    // The failure itself shows that more than the current value is needed.
    need->value = std::max(need->value, current) / comparison.tolerance_multiplier;
    if (plan.move == Move::multiply) need->value /= current;
    if (plan.move == Move::add) need->value = demand.measured->absolute.value_or(0) * stretch;
    return need;
  }

  /// Sets what is needed and what is wanted.
  bool gather(Plan& plan, bool for_rtol) const {
    plan.is_guaranteed = true;
    for (const Demand& demand : demands_) {
      const auto need = need_as_written(plan, demand, for_rtol, 1);
      const auto later =
          demand.stretch == 1 ? need : need_as_written(plan, demand, for_rtol, demand.stretch);
      if (!need || !later) return false;
      plan.needed = std::max(plan.needed, need->value);
      plan.wanted = std::max({plan.wanted, need->value * options_.margin, later->value});
      plan.is_guaranteed = plan.is_guaranteed && need->is_guaranteed;
    }
    return std::isfinite(plan.needed);
  }

  bool replays_all(const Plan& plan) const {
    return std::ranges::all_of(demands_, [&](const Demand& demand) {
      return replays(plan, *demand.comparison, options_.dtype);
    });
  }

  bool keeps_check_on(const Plan& plan) const {
    return !must_keep_check_on_ || std::ranges::none_of(demands_, [&](const Demand& demand) {
      return switches_check_off(plan, demand);
    });
  }

  /// Rounding in a narrow type can defeat a value that is enough on paper.
  std::optional<Plan> settle(Plan plan) const {
    constexpr int kMostSteps = 3;
    const double least = std::max(plan.wanted, plan.needed * (1 + 1e-9));
    plan.value = round_up_tidy(least);
    plan.room = plan.value / least;
    for (int step = 0; step <= kMostSteps && std::isfinite(plan.value); ++step) {
      if (plan.move == Move::rtol && plan.value > plan.to->advice.largest_rtol) break;
      if (replays_all(plan)) return keeps_check_on(plan) ? std::optional(plan) : std::nullopt;
      plan.value = round_up_tidy(plan.value * 1.01);
      plan.room = 1;
    }
    return std::nullopt;
  }

  std::optional<Plan> plan_knob(const Syntax& to, Move move) const {
    Plan plan{.from = &from_, .to = &to, .move = move};
    // One error figure is held to one limit, absolute or relative as the figure is.
    if (first_.metric != Metric::elements && (move == Move::rtol) != first_.max_rel.has_value())
      return {};
    return gather(plan, move == Move::rtol) ? settle(plan) : std::nullopt;
  }

  std::optional<Plan> plan_expression() const {
    Plan plan{.from = &from_, .to = &from_, .move = Move::multiply};
    if (!gather(plan, !first_.tolerance.atol)) return std::nullopt;
    constexpr double kLargestFactorNearZero = 10;
    if (any_near_zero() && plan.needed > kLargestFactorNearZero &&
        first_.metric == Metric::elements) {
      plan = {.from = &from_, .to = &from_, .move = Move::add};
      gather(plan, false);
    }
    return settle(plan);
  }

  std::optional<Plan> plan_ulps() const {
    Plan plan{.from = &from_, .to = &from_, .move = Move::ulps, .is_guaranteed = true};
    for (const Demand& demand : demands_) {
      if (!demand.comparison->max_ulps) return std::nullopt;
      plan.needed = std::max({plan.needed, *demand.comparison->max_ulps,
                              demand.comparison->tolerance.ulps.value_or(0)});
      plan.wanted = std::max({plan.wanted, plan.needed * options_.margin,
                              *demand.comparison->max_ulps * demand.stretch});
    }
    plan.value = std::ceil(round_up_tidy(plan.wanted));
    return keeps_check_on(plan) ? std::optional(plan) : std::nullopt;
  }

  /// Digits move in steps of ten. Where that overshoots, an atol keeps more of the test's power.
  std::optional<Plan> plan_digits(const Syntax& with_atol) const {
    constexpr double kLargestOvershoot = 5;
    Plan plan{.from = &from_, .to = &from_, .move = Move::digits};
    if (!gather(plan, false)) return std::nullopt;
    const double factor = first_.rule.digit_factor;
    plan.value = std::ceil(-std::log10(plan.wanted / factor)) - 1;
    const bool is_usable =
        plan.value >= 0 && plan.value < 400 && replays_all(plan) && keeps_check_on(plan);
    const bool is_tight = factor * std::pow(10.0, -plan.value) <= plan.needed * kLargestOvershoot;
    if (is_usable && (is_tight || options_.keep_assertion)) return plan;
    auto by_atol = plan_knob(with_atol, Move::atol);
    if (by_atol && is_usable) by_atol->coarser_digits = static_cast<int>(plan.value);
    return by_atol;
  }

  /// The magnitude at which to compare what each knob gives up. Unless the log shows it, data is
  /// taken to be of order 1.
  double typical_scale() const {
    double smallest = HUGE_VAL;
    for (const Demand& demand : demands_) {
      const Measurement& measured = *demand.measured;
      const bool is_one_element = measured.is_scalar || !demand.comparison->mismatches.empty();
      const double own =
          measured.absolute && measured.relative > 0 ? *measured.absolute / *measured.relative : 0;
      smallest =
          std::min(smallest, measured.scale.value_or(is_one_element ? own : std::max(own, 1.0)));
    }
    return smallest;
  }

  bool shows_zeros() const {
    return std::ranges::any_of(demands_, [](const Demand& demand) {
      return has_item(demand.comparison->samples, 0.0, &Pair::expected);
    });
  }

  /// The author knows which kind of error suits the data, and a modest step keeps to that choice.
  bool is_a_small_step(const Plan& plan, std::optional<double> now) const {
    constexpr double kLargestModestFactor = 30;
    return plan.needed * first_.tolerance_multiplier <= kLargestModestFactor * now.value_or(0);
  }

  /// atol gives up the small elements and rtol the large ones. Rounding is relative by nature, so
  /// rtol wins unless one element near zero has inflated it.
  bool prefers_rtol(const Plan& by_atol, const Plan& by_rtol) const {
    const bool is_absolute_test =
        first_.tolerance.atol > 0 && first_.tolerance.rtol.value_or(0) == 0;
    // Whoever wrote atol=0 wants small values checked, and an atol above 1 blinds ordinary ones.
    const bool has_explicit_zero = demands_.front().measured->has_explicit_zero_atol;
    if (has_explicit_zero || (by_atol.value > 1 && by_rtol.value <= 0.01 && !is_absolute_test))
      return true;
    if (any_near_zero()) return false;
    const double cost = by_rtol.value * typical_scale() / by_atol.value;
    // A guarantee is worth much, but not an atol that would blind the test on its typical values.
    if (by_atol.is_guaranteed != by_rtol.is_guaranteed) {
      return by_rtol.is_guaranteed || (cost < 0.05 && !shows_zeros());
    }
    if (is_absolute_test) return cost < 0.01;
    constexpr double kFewUlps = 32;
    return by_rtol.needed <= kFewUlps * epsilon(options_.dtype.value_or(Dtype::f32)) || cost <= 4;
  }

  const std::vector<Demand>& demands_;
  const Families& families_;
  const PlanOptions& options_;
  bool must_keep_check_on_;
  const Comparison& first_;
  const Syntax& from_;
};

}  // namespace

std::variant<Plan, Rule> plan_change(const std::vector<Demand>& demands, const Families& families,
                                     const PlanOptions& options) {
  if (const auto plan = TolerancePlanner(demands, families, options, true).plan()) return *plan;
  return TolerancePlanner(demands, families, options, false).plan() ? Rule::switches_check_off
                                                                    : Rule::too_little_shown;
}

}  // namespace nearmiss
