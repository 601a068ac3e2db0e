#pragma once

#include <optional>

#include "verdict/case.hpp"

namespace nearmiss {

/// A pattern that rounding does not produce.
std::optional<Reason> find_sign_of_a_bug(const Case& facts);

}  // namespace nearmiss
