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

// Past this, a name or a path is cut and marked.
inline constexpr size_t kNameBytes = 2000;

// Past this, platforms are not compared with each other, and the report says so.
inline constexpr size_t kPlatforms = 256;

// Past these, the rest of a log is refused.
inline constexpr size_t kFailuresPerLog = 100'000;
inline constexpr size_t kAssertionsPerLog = 500'000;
inline constexpr size_t kPassesPerLog = 10'000'000;
inline constexpr size_t kJobsPerLog = 4096;
inline constexpr size_t kTextBytesPerLog = 512 * kMiB;
inline constexpr size_t kOpenTextBytes = 256 * kMiB;

// Past these, an archive is refused.
inline constexpr int kArchiveDepth = 8;
inline constexpr size_t kFilesPerArchive = 100'000;
inline constexpr size_t kFailuresPerArchive = 500'000;
/// It may expand to this many times its size, but always to the least and never past the most.
inline constexpr uint64_t kExpansion = 200;
inline constexpr uint64_t kLeastExpandedBytes = uint64_t{4} << 30U;
inline constexpr uint64_t kMostExpandedBytes = uint64_t{32} << 30U;

// Past these, a source file is not edited.
inline constexpr size_t kSourceBytes = 16 * kMiB;
inline constexpr size_t kSourceDepth = 200;

// Past this, an untracked file or folder is left out of a scratch copy.
inline constexpr uint64_t kUntrackedBytes = uint64_t{2} << 30U;
// Past this, the checkout's path in an untracked file is not changed to the copy's.
inline constexpr size_t kUntrackedTextBytes = 64 * kMiB;

// Past these, a JUnit file or a JSON report is refused.
inline constexpr size_t kXmlBytes = 128 * kMiB;
inline constexpr size_t kXmlTreeBytes = 512 * kMiB;
inline constexpr uint64_t kReportBytes = uint64_t{4} << 30U;
inline constexpr size_t kSavedEvidenceBytes = 1536 * kMiB;
inline constexpr size_t kJsonDepth = 32;
inline constexpr size_t kJsonMembers = 256;
// These two are for one part of it: a failure, or a run without its failures.
inline constexpr size_t kJsonBytes = 256 * kMiB;
inline constexpr size_t kJsonValues = 2'000'000;

}  // namespace nearmiss::limits
