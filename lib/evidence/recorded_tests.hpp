#pragma once

#include <string_view>
#include <unordered_map>
#include <vector>

#include "model/recording.hpp"

namespace nearmiss {

/// Whether they differ in no more than folders, or the file, that one of them lacks.
bool are_one_name(std::string_view one, std::string_view other);

/// Finds recorded tests by the name that a log gives, which may lack or add folders.
class RecordedTests {
 public:
  void add(const std::vector<Recording>& recordings);

  /// One for each time that it ran. Empty if the name fits two different tests.
  std::vector<const RecordedTest*> named(std::string_view test) const;
  bool empty() const { return by_ending_.empty(); }

 private:
  std::unordered_map<std::string_view, std::vector<const RecordedTest*>> by_name_;
  std::unordered_map<std::string_view, std::vector<const RecordedTest*>> by_ending_;
};

}  // namespace nearmiss
