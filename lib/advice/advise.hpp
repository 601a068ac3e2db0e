#pragma once

#include <vector>

#include "assertions/family.hpp"
#include "model/policy.hpp"
#include "model/report.hpp"

namespace nearmiss {

/// Adds a suggestion to each judged assertion that may have one, or else the reason why not.
void advise(std::vector<Finding>& findings, const Families& families, const Policy& policy);

}  // namespace nearmiss
