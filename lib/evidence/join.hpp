#pragma once

#include <deque>
#include <vector>

#include "evidence/entry.hpp"
#include "evidence/hash_set.hpp"

namespace nearmiss {

/// Decides which mentions of one job are the same test, and which are no failure at all.
std::vector<Entry> join_mentions(std::deque<Mention>& mentions, const HashSet& passes);

}  // namespace nearmiss
