#pragma once

#include <map>
#include <string>
#include <vector>

#include "fix/edit.hpp"
#include "model/report.hpp"

namespace nearmiss::fix {

/// The tests that were edited and have not been seen to pass since. A test that is skipped on this
/// machine makes a run green, and confirms nothing.
class AwaitedTests {
 public:
  void add(const std::vector<Edit>& edits, const Report& planned_from);
  /// A run that does not name its passes vouches for all, unless it is the first and skips tests.
  /// After the first, the awaited tests have failed under this command, so it does run them.
  void note_passes(const Report& report, bool is_first_run);

  std::vector<std::string> names() const;

 private:
  std::map<uint64_t, Failure> tests_;
};

}  // namespace nearmiss::fix
