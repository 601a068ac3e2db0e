#pragma once

#include <cstdint>
#include <string>

#include "github/client.hpp"
#include "github/payloads.hpp"

namespace nearmiss::github {

/// What started this workflow; an empty event outside of one.
Result<Event> read_event(const Environment& environment);

/// Finds the pull request that the workflow is about. Its number is 0 if there is none: after
/// a push, or when the pull request has closed or moved on since the run that is reported.
MaybeRefusal find_pull_request(const Client& client, const Environment& environment,
                               const Event& event, PullRequest& found);

/// The run that the workflow reports on: the one that triggered it, or else its own; 0 outside one.
uint64_t reported_run(const Environment& environment, const Event& event);

}  // namespace nearmiss::github
