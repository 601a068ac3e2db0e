#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "support/names.hpp"

namespace nearmiss {

/// The more telling first.
enum class GapKind : uint8_t {
  stopped,      ///< It timed out, was cancelled or was killed.
  not_built,    ///< A build failed.
  not_run,      ///< A runner could not start, or found no test.
  failed_step,  ///< A command failed, and no failing test explains that.
  running,      ///< The job has not finished.
  cut_short,    ///< A runner's output ends before its summary.
  no_summary,   ///< There are results, and neither a runner's first line nor its last.
  miscounted,   ///< A runner counts more failures than the log shows.
};

template <>
struct EnumNames<GapKind> {
  static constexpr auto kAll =
      std::to_array<std::string_view>({"stopped", "not_built", "not_run", "failed_step", "running",
                                       "cut_short", "no_summary", "miscounted"});
};

/// Why a run was not seen to end well, so that failures may be missing.
struct Gap {
  GapKind kind = GapKind::stopped;
  uint64_t line = 0;       ///< 0 if it is not the log that says so.
  std::string log;         ///< The step's file that `line` counts in, if the job has several.
  std::string cause;       ///< The words that say so.
  std::string last_lines;  ///< What the job printed up to there.

  std::string runner;
  uint64_t counted = 0;  ///< Failures, by the runner.
  uint64_t shown = 0;    ///< Failures, in the log.

  bool operator==(const Gap&) const = default;
};

}  // namespace nearmiss
