#pragma once

#include <optional>

#include "advice/plan.hpp"

/// Holds a failure's printed values to the tolerance that a plan would give.
namespace nearmiss {

struct Need {
  double value = 0;
  bool is_guaranteed = false;  ///< No element that the log hides can need more.
};

/// The pass rule of the assertion that the plan ends with.
const PassRule& rule_of(const Plan& plan, const Comparison& comparison);

/// The comparison's whole tolerance under the plan, as it takes effect.
Tolerance planned_tolerance(const Plan& plan, const Comparison& comparison);

/// The least value of one knob that passes an error `stretch` times as large, with the other knob
/// left alone.
std::optional<Need> need_of(const Plan& plan, const Comparison& comparison, bool for_rtol,
                            double epsilon, double stretch);

/// Whether the values pass under the plan, in the framework's own arithmetic.
bool replays(const Plan& plan, const Comparison& comparison, std::optional<Dtype> dtype);

}  // namespace nearmiss
