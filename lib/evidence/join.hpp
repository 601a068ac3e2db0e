#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "evidence/hash_set.hpp"
#include "evidence/mention.hpp"

namespace nearmiss {

/// The mentions that are about one test.
struct Entry {
  std::string test;
  std::string suite;
  std::vector<Mention*> mentions;  ///< Never empty; the first gave the name.

  const Sighting& first() const { return mentions.front()->sighting; }
  bool has(Role role) const;
};

/// Decides which mentions of one job are the same test, and which are no failure at all.
std::vector<Entry> join_mentions(std::deque<Mention>& mentions, const HashSet& passes);

/// Drops each wrapper's test whose failure a test inside it explains.
void drop_explained_wrappers(std::vector<Entry>& entries);

}  // namespace nearmiss
