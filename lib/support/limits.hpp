#pragma once

#include <cstddef>
#include <cstdint>

/// Bounds that keep a hostile or runaway input from exhausting the machine. docs/inputs.md lists
/// them for users.
namespace nearmiss::limits {

inline constexpr size_t kMiB = size_t{1} << 20;

// Past these, text is cut, the report says so, and reading goes on.
inline constexpr size_t kLineBytes = 1 * kMiB;
inline constexpr size_t kFailureTextBytes = 4 * kMiB;

// Past these, the input is refused.
inline constexpr size_t kFailuresPerLog = 100'000;
inline constexpr size_t kJobsPerLog = 4096;
inline constexpr int kArchiveDepth = 8;
inline constexpr uint64_t kExpandedBytes = uint64_t{32} << 30;
inline constexpr size_t kXmlBytes = 128 * kMiB;
inline constexpr size_t kJsonBytes = 256 * kMiB;

}  // namespace nearmiss::limits
