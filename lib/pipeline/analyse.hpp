#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "fix/edits.hpp"
#include "github/client.hpp"
#include "model/report.hpp"
#include "pipeline/read_run.hpp"
#include "support/result.hpp"

namespace nearmiss {

/// What to read and how to judge it.
struct AnalysisRequest {
  std::vector<Input> inputs;  ///< Files, and URLs of runs on GitHub.
  std::string config;
  std::string baseline;
  std::vector<GroupKey> group_by{kDefaultGroupKeys.begin(), kDefaultGroupKeys.end()};
  FixOptions fix;   ///< With a root, the edits to that checkout are planned too.
  size_t jobs = 0;  ///< 0 is one per core.
  github::ClientOptions client;
};

struct Observers {
  ProgressObserver on_bytes;
  JobObserver on_job;
};

struct Analysis {
  Report report;
  Fixes fixes;
  std::string patch;  ///< The fixes as a unified diff.
};

/// Runs every stage, and writes nothing. An input that cannot be read is an error in the report. A
/// bad configuration or baseline is an error here, because the report would mislead without it.
Result<Analysis> analyse(const AnalysisRequest& request, const Observers& observers = {});

}  // namespace nearmiss
