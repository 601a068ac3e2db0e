#pragma once

#include "model/facts.hpp"

namespace nearmiss {

/// Adds what only several jobs together show: where a failing test passes, and how often it failed.
void compare_runs(Facts& all);

}  // namespace nearmiss
