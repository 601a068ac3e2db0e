#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "github/client.hpp"
#include "github/payloads.hpp"

namespace nearmiss::github {

/// What started this workflow; an empty event outside of one.
Result<Event> read_event(const Environment& environment);

/// Finds the pull request that the workflow is about. Its number is 0 if there is none: after
/// a push, or when the pull request has closed or moved on since the run that is reported.
MaybeApiError find_pull_request(const Client& client, const Environment& environment,
                                const Event& event, PullRequest& found);

/// Finds what the tested code is to be merged into, by a pull request or a merge queue. Its branch
/// is empty if there is none.
MaybeApiError find_base(const Client& client, const Environment& environment, const Event& event,
                        Base& found);

/// A commit that a report is about.
struct ReportedCommit {
  std::string commit;
  std::string branch;  ///< Empty if it is known to have been the pull request's head.
};

/// Whether the pull request has moved on from all of these. If it cannot be asked, it has not.
bool has_moved_on(const Client& client, const std::string& repository, uint64_t number,
                  const std::vector<ReportedCommit>& heads);

/// The run that the workflow reports on: the one that triggered it, or else its own; 0 outside one.
uint64_t reported_run(const Environment& environment, const Event& event);

}  // namespace nearmiss::github
