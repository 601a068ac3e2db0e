#pragma once

#include "model/facts.hpp"
#include "model/policy.hpp"

namespace nearmiss {

RunConditions conditions_of(const Run& run, const Policy& policy);

}  // namespace nearmiss
