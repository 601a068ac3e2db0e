#pragma once

#include <optional>

#include "model/facts.hpp"

namespace nearmiss {

/// Cancellation leaves nothing this far below the data's size, even in long double. A value or an
/// atol down there is meant as it stands.
inline constexpr double kTiny = 1e-20;
/// With unit inputs, a sum of a few dozen terms is about this large.
inline constexpr double kAssumedSum = 8;

/// Empty unless several values are printed.
std::optional<double> typical_magnitude(const Comparison& comparison);

/// The smaller of the relative error and the absolute error over the data's size: near zero the
/// first misleads, and the two maxima often come from different elements.
std::optional<ScaledError> scaled_error(const Comparison& comparison, const Measurement& measured,
                                        bool op_is_a_sum);

}  // namespace nearmiss
