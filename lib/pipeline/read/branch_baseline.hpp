#pragma once

#include <string>
#include <vector>

#include "pipeline/read/baseline_jobs.hpp"

namespace nearmiss {

/// A baseline that is to be fetched from GitHub.
struct BranchRequest {
  std::string name;
  /// Nobody has asked for it: it is the base of a pull request or a merge queue, if there is one to
  /// be had.
  bool is_automatic = false;
  bool is_needed = false;  ///< A condition of the exit status rests on it.
  std::string repository;  ///< Of the workflow's run; empty is its own.
  std::string artifact;    ///< Where the branch keeps its record; empty to use its logs.

  bool is_wanted() const { return is_automatic || !name.empty(); }
};

/// Gives the evidence a run of the branch as its baseline, or warnings that say why not. It asks
/// for nothing unless a test failed. `runs` are the inputs that were read from GitHub; with none,
/// the workflow is the one that this runs in.
void add_branch_baseline(Evidence& evidence, const BranchRequest& request,
                         std::vector<github::RunAddress> runs, const github::ClientOptions& options,
                         JobSearch search);

}  // namespace nearmiss
