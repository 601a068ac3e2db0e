#pragma once

#include <deque>
#include <string>
#include <vector>

#include "evidence/mention.hpp"

namespace nearmiss {

/// Drops the mentions of tests that were allowed to fail. Returns a warning for each session in
/// which those cannot be told from the others, and so are kept.
std::vector<std::string> drop_expected_failures(std::deque<Mention>& mentions);

}  // namespace nearmiss
