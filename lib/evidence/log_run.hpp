#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "model/evidence.hpp"
#include "runners/events.hpp"

namespace nearmiss {

/// The run of one file, with what it takes to put a job's files together.
struct LogRun : Run {
  std::vector<Halt> halts;                ///< The first of each kind that still stands.
  std::vector<std::string> failed_under;  ///< For each failure, the variant of its last session.
  std::set<std::string> variants;         ///< Of all sessions.
  bool has_several_commits = false;

  /// The first time and attempt stand. Of several checkouts, none is known to be the project's.
  void add_origin(const Origin& parts);
  void add_halt(Halt halt);
  /// More tests have run, so a build or a step that failed before them held nothing up.
  void went_on();
  /// A runner that fails outside its tests, as in a global teardown, is one unnamed failure.
  void fail_if_broken_down();
  /// Turns the halt that says most into a warning, unless a failing test explains it.
  void warn_of_halt();
};

/// Warns that the job timed out or was cancelled, where its log does not say so.
void mark_as_stopped(Run& run, std::string_view cause);

// A saved report keeps these two as warnings.

/// Whether the job timed out or was cancelled.
bool was_stopped(const Run& run);
/// Whether it was stopped, or failed before its tests.
bool was_halted(const Run& run);

}  // namespace nearmiss
