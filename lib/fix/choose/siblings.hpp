#pragma once

#include <vector>

#include "fix/choose/chooser.hpp"

namespace nearmiss::fix {

/// The same text for the edits that override one shared value in one test; else empty.
std::string sibling_key_of(const ChosenEdit& chosen);

/// The groups of edits that override one shared value in one test, and so should get one figure.
/// Their targets differ by at most `kLargestTrustedFactor`.
std::vector<std::vector<ChosenEdit*>> siblings_among(std::vector<ChosenEdit>& all_chosen);

}  // namespace nearmiss::fix
