#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "evidence/mention.hpp"

namespace nearmiss {

/// The mentions that are about one test.
struct JoinedTest {
  std::string test;
  std::string suite;
  std::vector<Mention*> mentions;  ///< Never empty; the first gave the name.
  unsigned roles = 0;              ///< One bit for each role that a mention has.

  void add(Mention& mention) {
    mentions.push_back(&mention);
    roles |= bit_of(mention.sighting.role);
  }
  bool has(Role role) const { return (roles & bit_of(role)) != 0; }
  const Sighting& first() const { return mentions.front()->sighting; }

 private:
  static unsigned bit_of(Role role) { return 1U << static_cast<unsigned>(role); }
};

/// What the mentions say together. It moves their messages and numbers out of them.
Failure failure_of(const JoinedTest& entry);

}  // namespace nearmiss
