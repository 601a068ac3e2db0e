#pragma once

#include "verdict/verdict_input.hpp"

namespace nearmiss {

/// The verdict on one comparison, before it is held against the other cases of its function.
Judgement judge(const VerdictInput& input);

}  // namespace nearmiss
