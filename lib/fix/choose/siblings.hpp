#pragma once

#include <vector>

#include "fix/choose/chooser.hpp"

namespace nearmiss::fix {

/// The same text for the choices that override one shared value in one test; else empty.
std::string sibling_key_of(const ChosenEdit& chosen);

/// The groups of choices that override one shared value in one test, and so should read alike.
/// No member asks for more than a modest step beyond what another does.
std::vector<std::vector<ChosenEdit*>> siblings_among(std::vector<ChosenEdit>& all_chosen);

}  // namespace nearmiss::fix
