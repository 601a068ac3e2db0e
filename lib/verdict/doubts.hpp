#pragma once

#include <optional>

#include "verdict/verdict_input.hpp"

namespace nearmiss {

/// Why an error that is within its budget is still not shown to be rounding.
std::optional<Reason> find_doubt(const VerdictInput& input);

}  // namespace nearmiss
