#pragma once

#include <deque>
#include <vector>

#include "evidence/hash_set.hpp"
#include "evidence/joined_test.hpp"

namespace nearmiss {

/// Decides which mentions of one job are the same test, and which are no failure at all.
std::vector<JoinedTest> join_mentions(std::deque<Mention>& mentions, const HashSet& passes);

}  // namespace nearmiss
