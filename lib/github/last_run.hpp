#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>

#include "github/client.hpp"
#include "github/payloads.hpp"
#include "github/run_address.hpp"

namespace nearmiss::github {

/// Finds the last run of the same workflow as `like` that went through on the repository's own
/// branch of this name, and is none of `excluded`. `found` stays empty if there is none.
MaybeRefusal find_last_run(const Client& client, const RunAddress& like, const std::string& branch,
                           const std::set<uint64_t>& excluded, std::optional<WorkflowRun>& found);

}  // namespace nearmiss::github
