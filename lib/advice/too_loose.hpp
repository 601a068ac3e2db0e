#pragma once

#include "advice/plan.hpp"

namespace nearmiss {

/// Whether the planned tolerance would let a result of zero pass, and so check nothing.
bool switches_check_off(const Plan& plan, const Demand& demand);

}  // namespace nearmiss
