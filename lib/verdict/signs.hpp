#pragma once

#include <optional>

#include "verdict/verdict_input.hpp"

namespace nearmiss {

/// A pattern that rounding does not produce.
std::optional<Reason> find_sign_of_a_bug(const VerdictInput& input);

}  // namespace nearmiss
