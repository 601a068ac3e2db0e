#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "github/client.hpp"
#include "github/payloads.hpp"
#include "github/run_address.hpp"

namespace nearmiss::github {

struct BaseRuns {
  WorkflowRun own;                  ///< The run that needs a baseline.
  std::vector<WorkflowRun> others;  ///< Those of the base commit first, and then the newest.
};

/// Finds the finished runs of the same workflow as `like` that tested the base's own code, other
/// than the `excluded` ones.
MaybeApiError find_base_runs(const Client& client, const RunAddress& like, const Base& base,
                             const std::set<uint64_t>& excluded, BaseRuns& found);

/// How many days before `later` the run was made; 0 if that is unknown.
int64_t days_between(const WorkflowRun& run, const WorkflowRun& later);

}  // namespace nearmiss::github
