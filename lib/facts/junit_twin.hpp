#pragma once

#include <cstdint>
#include <unordered_map>

#include "model/evidence.hpp"

namespace nearmiss {

/// Finds the JUnit files that a log's run wrote. They share no id with it, so they are known by
/// telling the same story: the same tests fail, by the same figures.
class JunitTwins {
 public:
  explicit JunitTwins(Run& log);

  /// If the file is one of them, gives the log what only the file shows, and returns true.
  bool absorb(Run& xml);

 private:
  bool has_room_for(const Run& xml) const;
  bool tells_the_same(const Run& xml) const;
  Failure* twin_of(const Failure& failure) const;

  Run& log_;
  std::unordered_multimap<uint64_t, size_t> failures_;
};

}  // namespace nearmiss
