#pragma once

#include <string_view>
#include <vector>

#include "runners/events.hpp"

namespace nearmiss {

/// Keeps, for each command of a job that ran tests, how they went.
class CommandLedger {
 public:
  void begin(std::string_view command);
  void count_named_pass() { ++named_passes_; }
  void count(const Session& session);

  std::vector<TestCommand> finish();

 private:
  std::vector<TestCommand> commands_;
  TestCommand current_;
  uint64_t passes_ = 0;
  uint64_t named_passes_ = 0;
};

}  // namespace nearmiss
