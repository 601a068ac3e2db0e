#pragma once

#include <vector>

#include "model/comparison.hpp"

namespace nearmiss {

/// Adds a comparison of one attempt. An assertion that fails once per element, as EXPECT_NEAR in a
/// loop does, becomes one comparison with many mismatches.
void fold_into(std::vector<Comparison>& comparisons, Comparison next);

/// Drops elements that can decide neither a verdict nor a tolerance.
void thin_out(Comparison& comparison);

/// Adds an assertion of its own. Some of the mildest may go to make room.
void add_assertion(std::vector<Comparison>& comparisons, Comparison next);

/// Of more assertions than one test may have, keeps the worst, in their order.
void keep_worst(std::vector<Comparison>& comparisons);

}  // namespace nearmiss
