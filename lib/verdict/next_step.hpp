#pragma once

#include "verdict/verdict_input.hpp"

namespace nearmiss {

/// The one thing that would best settle a failure that these two rules leave unclear.
NextStep what_would_settle(const VerdictInput& input, Rule precision, Rule near_miss);

/// The same for a message whose figures are missing, or were not understood.
NextStep what_would_show_figures(const VerdictInput& input);

}  // namespace nearmiss
