#include "verdict/settle.hpp"

namespace nearmiss {

Settler what_would_settle(const Case& facts, Rule precision) {
  const ScaledError error = facts.error();
  const Dtype dtype = facts.measured.precision.dtype;
  if (!facts.finding.failure->other_failure.empty()) return Settler::other_failure;
  if (precision == Rule::precision_is_a_guess) return Settler::dtype;
  if (facts.passed_before()) return Settler::code_change;
  if (precision == Rule::tf32_possible) return Settler::gpu;
  const Dtype next_coarser = facts.measured.precision.coarsest == Dtype::f64 ? Dtype::f64
                             : dtype == Dtype::f64                           ? Dtype::f32
                                                                             : Dtype::bf16;
  if (facts.is_assumed() && facts.comparison.metric != Metric::squared &&
      error.strict <= budget(next_coarser))
    return Settler::dtype;
  // Equal printed digits, or a count of ULPs, only bound the error.
  if (error.lenient == 0) return Settler::values;
  if (epsilon(dtype) > epsilon(Dtype::f64)) return Settler::f64_run;
  return facts.finding.novelty ? Settler::reference : Settler::baseline;
}

}  // namespace nearmiss
