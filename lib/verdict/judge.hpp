#pragma once

#include <vector>

#include "assertions/family.hpp"
#include "model/report.hpp"

namespace nearmiss {

/// Gives every finding its verdict, and puts the assertion that decides it first.
void judge_findings(std::vector<Finding>& findings, const Families& families);

}  // namespace nearmiss
