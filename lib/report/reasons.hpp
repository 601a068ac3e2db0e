#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/judgement.hpp"

/// The one place where reasons are put into words.
namespace nearmiss {

/// The next step for a suspect whose error shows no pattern, only its size.
inline constexpr std::string_view kFindTheCause = "Find the cause before touching the tolerance.";

/// One text per reason. What is assumed is said once, after the first reason that rests on it.
std::vector<std::string> word_reasons(const Judgement& judgement);

/// What to do about it; empty if there is nothing to say.
std::string next_step_of(const Judgement& judgement);

/// The names of what the reason assumes, for the JSON report.
std::vector<std::string> assumptions_of(const Reason& reason);

}  // namespace nearmiss
