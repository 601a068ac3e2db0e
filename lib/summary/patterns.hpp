#pragma once

#include <string>
#include <vector>

#include "model/report.hpp"

namespace nearmiss {

/// One sentence for each parameterised test in which one parameter separates failures from passes.
std::vector<std::string> separating_parameters(const std::vector<Finding>& findings);

/// One sentence for each default tolerance that is too tight for many test functions of one dtype.
std::vector<std::string> failing_defaults(const std::vector<Finding>& findings);

}  // namespace nearmiss
