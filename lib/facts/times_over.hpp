#pragma once

#include <optional>

#include "assertions/syntax.hpp"
#include "model/comparison.hpp"

namespace nearmiss {

/// How many times the tolerance would have to grow, under its own rule. From maxima alone it is the
/// most that this can be. It is infinite for an assertion of equality.
std::optional<double> times_over(const Comparison& comparison, const Syntax& syntax, Dtype dtype);

/// False if the figures pass the rule, however their printed digits were rounded.
bool explains_failure(const Comparison& comparison, const Syntax& syntax, Dtype dtype);

}  // namespace nearmiss
