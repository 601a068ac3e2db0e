#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/report.hpp"

namespace nearmiss {

/// The conditions of `--fail-on`: each verdict, and those that docs/usage.md lists.
std::vector<std::string> fail_conditions();

/// Whether the condition compares this run's record with the baseline's.
bool needs_two_records(std::string_view condition);

/// Only "flaky" counts a test that passed on retry. "any" and "new" also hold for a run that was
/// not seen to end well, "no-tests" for one that was stopped, and "new" for a failure that no
/// baseline was found for.
bool condition_holds(std::string_view condition, const Report& report);

}  // namespace nearmiss
