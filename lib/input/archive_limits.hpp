#pragma once

#include <atomic>
#include <cstdint>

#include "support/result.hpp"

namespace nearmiss {

/// What one file has unfolded into so far, over all archives inside it and all workers that read
/// it.
struct ArchiveLimits {
  std::atomic<uint64_t> packed_bytes = 0;  ///< Its size, or as much of a pipe as has come.
  std::atomic<uint64_t> expanded_bytes = 0;
  std::atomic<uint64_t> files = 0;
  std::atomic<uint64_t> failures = 0;

  /// The limit that it is past, if any.
  MaybeError refusal() const;
};

}  // namespace nearmiss
