#pragma once

#include <optional>
#include <vector>

#include "assertions/syntax.hpp"
#include "model/facts.hpp"

namespace nearmiss {

/// The printed elements that visibly differ, whether or not they are known to have failed.
std::vector<Pair> differing_pairs(const Comparison& comparison);

Measurement measure(const Comparison& comparison, const Syntax& syntax,
                    const std::optional<InferredDtype>& dtype, OpKind op, bool op_is_a_sum);

}  // namespace nearmiss
