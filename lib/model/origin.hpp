#pragma once

#include <cstdint>
#include <string>

/// Where a run comes from, and what tells it from a run that looks the same.
namespace nearmiss {

/// Parts that neither the log nor the API gives are empty or 0.
struct Origin {
  std::string commit;
  std::string time;  ///< When it started, in ISO 8601, with a zone if the log has one.
  uint64_t attempt = 0;

  // GitHub alone gives these.
  std::string repository;
  std::string branch;
  uint64_t run = 0;
  std::string conclusion;
  /// What the log checks out. For a pull request, that is a merge and not `commit`.
  std::string tested_commit;

  bool operator==(const Origin&) const = default;
};

/// Two hashes that a copy of a file shares with it, however it is packed, encoded or coloured. They
/// are short enough for a JSON tool that holds numbers as doubles; 0 is unknown.
struct Fingerprint {
  uint64_t text = 0;
  uint64_t times = 0;  ///< Of the figures in front of the lines.

  auto operator<=>(const Fingerprint&) const = default;
};

/// A file that was found to hold the same run as another.
struct OtherFile {
  std::string source;
  uint64_t text = 0;  ///< Of its fingerprint.
  uint64_t tests = 0;
  bool is_junit = false;

  bool operator==(const OtherFile&) const = default;
};

/// A step or a shell command that ran tests.
struct TestCommand {
  std::string text;  ///< Empty if the log does not show it.
  bool has_failures = false;
  bool hides_passes = false;  ///< It counts more of them than it names.

  bool operator==(const TestCommand&) const = default;
};

}  // namespace nearmiss
