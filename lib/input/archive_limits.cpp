#include "input/archive_limits.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "support/limits.hpp"

namespace nearmiss {

MaybeError ArchiveLimits::refusal() const {
  const uint64_t most_bytes = std::clamp(packed_bytes * limits::kExpansion,
                                         limits::kLeastExpandedBytes, limits::kMostExpandedBytes);
  if (expanded_bytes > most_bytes) {
    return Error{fmt::format("expands past the limit of {} GiB for an archive of its size",
                             most_bytes >> 30U)};
  }
  if (files > limits::kFilesPerArchive) {
    return Error{
        fmt::format("more files than the limit of {} for one archive", limits::kFilesPerArchive)};
  }
  if (failures > limits::kFailuresPerArchive) {
    return Error{fmt::format("more failures than the limit of {} for one archive or report",
                             limits::kFailuresPerArchive)};
  }
  return std::nullopt;
}

}  // namespace nearmiss
