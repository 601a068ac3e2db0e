#pragma once

#include <string>
#include <string_view>

#include "model/judgement.hpp"

namespace nearmiss {

/// The next step for a suspect whose error shows no pattern, only its size.
inline constexpr std::string_view kFindTheCause = "Find the cause before touching the tolerance.";

/// What to do about it; empty if there is nothing to say.
std::string next_step_of(const Judgement& judgement);

}  // namespace nearmiss
