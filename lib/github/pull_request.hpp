#pragma once

#include <cstdint>
#include <string>

#include "github/client.hpp"
#include "github/payloads.hpp"

namespace nearmiss::github {

/// What started this workflow; an empty event outside of one.
Result<Event> read_event(const Environment& environment);

/// Sets `number` to the pull request that the workflow is about. It stays 0 if there is none: after
/// a push, or when the pull request has closed or moved on since the run that is reported.
MaybeRefusal find_pull_request(const Client& client, const Environment& environment,
                               const Event& event, uint64_t& number);

}  // namespace nearmiss::github
