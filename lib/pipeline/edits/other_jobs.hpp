#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string_view>

#include "model/facts.hpp"

namespace nearmiss {

/// Tells whether a failing test function is green in another of the report's jobs.
class OtherJobs {
 public:
  explicit OtherJobs(const Facts& facts);

  bool pass(const FailureFacts& test) const;

 private:
  const Facts& facts_;
  std::map<uint64_t, std::set<std::string_view>> failing_platforms_;
  std::set<std::pair<const Run*, uint64_t>> failing_runs_;
};

}  // namespace nearmiss
