#pragma once

#include "verdict/case.hpp"

namespace nearmiss {

/// The one thing that would best settle a failure for which neither witness speaks. `precision` is
/// the rule by which the first is silent.
Settler what_would_settle(const Case& facts, Rule precision);

}  // namespace nearmiss
