#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/report.hpp"

namespace nearmiss {

/// The conditions of `--fail-on`: each verdict, and "any", "new", "flaky" and "no-tests".
std::vector<std::string> fail_conditions();

/// Only "flaky" counts a test that passed on retry. "no-tests" also holds for a job that was
/// stopped before it was through, and "new" for a failure that no baseline was found for.
bool condition_holds(std::string_view condition, const Report& report);

}  // namespace nearmiss
