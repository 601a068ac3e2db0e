#pragma once

#include "model/comparison.hpp"
#include "model/recording.hpp"

/// What a recorded margin comes to.
namespace nearmiss {

/// It is compared with 0, or is an error that the test has computed, so the data's size is unknown.
bool is_a_residual(const Margin& margin);

/// The largest difference that this tolerance accepts in the margin's largest value.
double allowed_by(const Tolerance& tolerance, const RecordedAssertion& assertion,
                  const Margin& margin);

/// The margin as a log would show it, had it failed.
Comparison comparison_from_margin(const RecordedAssertion& assertion, const Margin& margin);

}  // namespace nearmiss
