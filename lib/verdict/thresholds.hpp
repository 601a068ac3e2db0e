#pragma once

#include <optional>
#include <string_view>

#include "facts/dtype.hpp"
#include "facts/op.hpp"

namespace nearmiss {

/// Where rounding ends and bugs begin, for one precision. Between the two a failure is unclear.
struct Thresholds {
  std::string_view name;

  // Relative errors.
  double elementwise;   ///< The most that rounding explains in one operation.
  double general;       ///< The same for an op of unknown kind.
  double accumulating;  ///< The same where errors add up, as in a sum or a gradient.
  /// A test whose own tolerance is nearly this coarse was written for an ill-conditioned result, so
  /// up to here a narrow miss is rounding too.
  double narrow_miss;
  double bug;

  // Absolute errors, for when the data's scale is not shown and is taken to be about 1.
  double residue;             ///< What cancellation leaves of a single value that should be 0.
  double small;               ///< The most that rounding explains in an array.
  double small_accumulating;  ///< The same for sums, whose values grow with their length.
  double small_narrow_miss;
  double large;  ///< From here on, a value that is also relatively wrong is a bug.

  double rounding_limit(OpKind kind) const;
  double absolute_limit(OpKind kind) const;
};

const Thresholds& thresholds_for(const std::optional<InferredDtype>& dtype, bool looks_half);

/// A miss is narrow up to this many times the allowance.
inline constexpr double kNarrowMiss = 5;
/// A coarse test that is missed by no more than this may be statistical, so size alone does not
/// condemn it. In public reports, bugs were at least 3.4 times over.
inline constexpr double kBareMiss = 2.5;
/// In f64, tolerances are set by the decade, far above the type's own precision.
inline constexpr double kNarrowMissInF64 = 30;

/// TF32 keeps 10 bits of each input, which costs about 3e-4 of the result's magnitude.
inline constexpr double kTf32Least = 5e-5;
inline constexpr double kTf32Most = 1e-2;
/// With unit inputs and an inner size in the thousands, its absolute error reaches this.
inline constexpr double kTf32MostAbsolute = 0.1;

/// Rounding leaves some elements within a sensible tolerance; a wrong formula leaves none.
inline constexpr double kNearlyAll = 0.95;
/// Mismatches this rare are the tail of the rounding errors that all elements have.
inline constexpr double kRare = 1e-3;

}  // namespace nearmiss
