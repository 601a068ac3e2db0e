#pragma once

#include <memory>
#include <vector>

#include "evidence/joined_test.hpp"
#include "model/gap.hpp"
#include "runners/events.hpp"

namespace nearmiss {

/// Holds the runners' own totals against what the log shows.
class Totals {
 public:
  void count(const std::shared_ptr<const Session>& session);
  /// A wrapper's test has passed, and the wrapper's totals are still to come.
  void count_wrapper_pass() { awaits_wrapper_ = true; }

  /// The tests that passed, by the runners' count; a wrapper's only where there is no other.
  uint64_t passed() const { return passed_ == 0 ? passed_in_wrappers_ : passed_; }
  bool has_summary() const { return has_summary_; }
  /// A wrapper may expect its program to fail or to die.
  bool has_green_wrapper() const { return has_green_wrapper_; }

  /// The sessions that count failures which no wrapper excuses.
  std::vector<const Session*> red_sessions() const;
  /// `has_results` says that the log names some test that passed or failed.
  std::vector<Gap> gaps(const std::vector<JoinedTest>& entries, bool has_results) const;

 private:
  std::vector<std::shared_ptr<const Session>> failed_;
  std::vector<std::shared_ptr<const Session>> unended_;
  bool has_inner_session_ = false;  ///< A whole one has come since the last of those.
  uint64_t passed_ = 0;
  uint64_t passed_in_wrappers_ = 0;
  bool has_summary_ = false;
  bool has_green_wrapper_ = false;
  bool awaits_wrapper_ = false;
};

}  // namespace nearmiss
