#pragma once

#include <string>
#include <vector>

#include "fix/edit.hpp"

/// What `fix` tells its user.
namespace nearmiss::fix {

/// "20x looser"; empty where the comparison was exact.
std::string factor_of(const Edit& edit);

/// `tests/test_exp.py:12: 1e-7 → 2e-6 (20x looser, 2 tests)`, and any remarks.
std::string message_for(const Edit& edit);

/// One paragraph for each reason: what it is, what to do, and where.
std::vector<std::string> messages_for(const std::vector<DeclinedEdit>& declined_edits);

}  // namespace nearmiss::fix
