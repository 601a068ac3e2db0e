#pragma once

#include <set>
#include <string>
#include <vector>

#include "evidence/attempt_setup.hpp"
#include "model/evidence.hpp"
#include "runners/events.hpp"

namespace nearmiss {

/// The run of one file, with what it takes to put a job's files together.
struct LogRun : Run {
  std::vector<Halt> halts;                 ///< Those that still stand.
  std::vector<AttemptSetup> failed_under;  ///< For each failure, those of its last attempt.
  std::set<AttemptSetup> ran_under;        ///< Those of all sessions.
  uint64_t last_program = 0;               ///< As in `AttemptSetup`.
  bool has_several_commits = false;
  bool is_set_aside = false;         ///< Another file speaks for it.
  std::string first_line;            ///< The first that is not blank.
  bool ends_in_an_error = false;     ///< Its last lines read so, in no tool's words that are known.
  std::vector<std::string> secrets;  ///< The values that it shows to be such.

  /// The first time and attempt stand. Of several checkouts, none is known to be the project's.
  void add_origin(const Origin& parts);
  void add_halt(Halt halt);
  /// More tests have run, so what may have been harmless was.
  void went_on();
  /// Makes the halt that says most the first of the gaps.
  void keep_gravest_halt();
};

}  // namespace nearmiss
