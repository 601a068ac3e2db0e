#pragma once

#include <string>
#include <vector>

#include "fix/edits.hpp"

/// What `fix` tells its user.
namespace nearmiss::fix {

/// `tests/test_exp.py:12: 1e-7 → 2e-6 (20x looser, 2 tests)`, and any remarks.
std::string account_of(const Edit& edit);

/// One paragraph for each reason: what it is, what to do, and where.
std::vector<std::string> accounts_of(const std::vector<Leftover>& leftovers);

}  // namespace nearmiss::fix
