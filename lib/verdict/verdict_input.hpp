#pragma once

#include <optional>

#include "facts/platform.hpp"
#include "model/verdicts.hpp"
#include "support/unicode.hpp"
#include "verdict/limits.hpp"

namespace nearmiss {

/// How a reason names another test.
inline std::string without_file_and_classes(std::string_view test) {
  constexpr size_t kLongestName = 200;
  const std::string_view path = before(test, "[");
  return shorten(test.substr(path.size() - after_last(path, "::").size()), kLongestName);
}

/// All that the verdict on one comparison rests on.
struct VerdictInput {
  const FailureFacts& test;
  const Comparison& comparison;
  const Measurement& measured;

  VerdictInput(const FailureFacts& of, const ComparisonFacts& facts)
      : test(of), comparison(*facts.comparison), measured(facts.measured) {}

  ScaledError error() const { return measured.error.value_or(ScaledError{}); }
  /// It passed on this platform, and nothing shows that its code is the same.
  bool code_has_changed() const { return test.baseline_pass && !test.same_code; }
  bool is_assumed() const { return !measured.precision.source; }
  /// f64 needs no evidence: where it explains an error, every coarser type does too.
  bool is_guessed_from_tolerance() const {
    return is_assumed() && measured.precision.dtype != Dtype::f64;
  }

  double budget_in(Dtype dtype) const {
    if (test.same_code) return wide_budget(dtype, test.terms);
    const bool has_room = test.op_kind >= OpKind::accumulating &&
                          comparison.total >= kManyElements && !code_has_changed();
    return has_room ? budget_of_sums(dtype, test.terms) : budget(dtype, test.terms);
  }
  double own_budget() const { return budget_in(measured.precision.dtype); }

  /// A GPU may keep only 10 bits of each input of an f32 product, as many as f16 has.
  Tf32Support tf32() const {
    const bool applies =
        measured.precision.coarsest == Dtype::f32 && test.op_kind == OpKind::matmul;
    return applies ? tf32_support(test.platform) : Tf32Support::no;
  }

  /// The budget of the coarsest precision that may have been at work.
  double lenient_budget() const {
    return wide_budget(tf32() == Tf32Support::no ? measured.precision.coarsest : Dtype::f16,
                       test.terms);
  }

  /// The log shows no difference, so the error is only known to be below its last digit.
  bool error_is_hidden() const {
    return !measured.observed.max_abs && !measured.observed.max_rel && !comparison.max_ulps;
  }

  /// A reason that holds the error against a limit, with what both rest on.
  Reason about_error(Rule rule, double error_size, double limit) const {
    // A relative error that is small enough, or that an element is held to, needs no other size.
    const bool stands_alone =
        error_size == measured.relative && (error_size <= limit || error().typical_size == 0);
    return {.rule = rule,
            .measured = error_size,
            .limit = limit,
            .dtype = measured.precision.dtype,
            .dtype_is_assumed = is_assumed(),
            .scale_basis = stands_alone || measured.has_explicit_zero_atol ? ScaleBasis::shown
                                                                           : error().scale_basis,
            .is_upper_bound = error_is_hidden()};
  }
};

}  // namespace nearmiss
