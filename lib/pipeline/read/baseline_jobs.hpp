#pragma once

#include <string>
#include <vector>

#include "model/facts.hpp"
#include "model/policy.hpp"
#include "pipeline/read/github_run.hpp"

namespace nearmiss {

/// What it takes to fetch a baseline's logs and tell which are like today's.
struct JobSearch {
  const Families& families;
  const Policy& policy;
  DownloadOptions download;
  /// The workflow's own job, if local logs were made in it.
  std::string job_key;
  Platform runner;
};

struct MatchedJobs {
  Baseline baseline;
  std::vector<Run*> skipped;  ///< Today's runs whose job was skipped there.
};

/// Downloads those jobs of a run that match a failing run of today's, and marks the ones that got a
/// match as compared. The warnings say why the others did not.
MatchedJobs read_matching_jobs(github::RunLogs& logs, const std::vector<Run*>& failing,
                               const JobSearch& search);

}  // namespace nearmiss
