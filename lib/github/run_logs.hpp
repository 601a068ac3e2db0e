#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include "assertions/family.hpp"
#include "github/client.hpp"
#include "github/run_address.hpp"
#include "model/evidence.hpp"

namespace nearmiss::github {

struct DownloadOptions {
  std::string label;  ///< The user's name for the platform, if any.
  size_t workers = 1;
  // Both are called from any worker's thread.
  std::function<void(size_t bytes)> on_bytes;
  std::function<void(size_t done, size_t total)> on_job;
};

/// The evidence in the logs of a run's finished jobs, which need not be all of them. A log that
/// cannot be read adds an error, and the others are still read.
Evidence read_run(const Client& client, const RunAddress& address, const Families& families,
                  const DownloadOptions& options);

}  // namespace nearmiss::github
