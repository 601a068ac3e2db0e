#pragma once

#include <vector>

#include "source/trail.hpp"

namespace nearmiss::source {

/// The figures that an expression can come to. A machine epsilon whose type is not named gives one
/// for each type, and whatever cannot be worked out gives NaN.
using Figures = std::vector<double>;

Figures figures_of(NameResolver& names, const TracedCase& which, const LevelPtr& level,
                   const Span& expression);

/// A trail that goes on through arithmetic, with what the value at its start comes to.
struct EvaluatedTrail {
  Trail trail;
  Figures figures;
  bool is_direct = true;  ///< The value is used as it is written at each step.
};

/// Takes each trail on from a product to the factor that a helper's caller gives, as from
/// `1.5 * 10**-decimal` to `decimal`.
std::vector<EvaluatedTrail> derive(NameResolver& names, const TracedCase& which,
                                   std::vector<Trail> trails);

}  // namespace nearmiss::source
