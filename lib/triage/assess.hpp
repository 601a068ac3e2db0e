#pragma once

#include <vector>

#include "assertions/family.hpp"
#include "model/policy.hpp"
#include "model/report.hpp"

namespace nearmiss {

/// One finding per failure, with its labels, verdict and suggestion.
std::vector<Finding> assess(const Evidence& evidence, const Families& families,
                            const Policy& policy);

}  // namespace nearmiss
