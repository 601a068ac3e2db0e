#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include "github/run_logs.hpp"
#include "pipeline/read/inputs.hpp"

namespace nearmiss {

/// Told of each job whose log has been read, from any thread.
using JobObserver = std::function<void(size_t done, size_t total)>;

struct DownloadOptions {
  std::string label;  ///< The user's name for the platform, if any.
  size_t workers = 1;
  ByteObserver on_bytes;
  JobObserver on_job;
};

/// What the API says of a job, as a run with no tests.
Run empty_run_for(const github::Job& job);

/// The evidence in the logs of these jobs of the run. A log that cannot be read adds an error.
Evidence read_jobs(github::RunLogs& logs, const std::vector<github::Job>& jobs,
                   const Families& families, const DownloadOptions& options);

/// The evidence in the logs of a run's finished jobs, and a gap for those still to come. A log that
/// cannot be read adds an error, and the others are still read.
Evidence read_run(github::RunLogs& logs, const Families& families, const DownloadOptions& options);

}  // namespace nearmiss
