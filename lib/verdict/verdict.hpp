#pragma once

#include "verdict/verdict_input.hpp"

namespace nearmiss {

/// The verdict on one comparison, before it is held against the other cases of its function.
Judgement judge(const VerdictInput& input);

/// Rounding for this reason; or unclear, if the test also failed in another way.
Judgement as_rounding(const VerdictInput& input, Reason reason);

}  // namespace nearmiss
