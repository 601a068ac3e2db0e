#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "pipeline/analyse.hpp"
#include "support/command.hpp"
#include "support/tell.hpp"

/// Runs a project's tests, edits their tolerances, and repeats.
namespace nearmiss {

struct RerunRequest {
  ShellCommand command;
  size_t most_rounds = 50;
};

enum class Ending : uint8_t {
  green,
  nothing_to_edit,
  most_rounds,
  no_effect,        ///< The command failed as before, so it does not run the edited files.
  broken,           ///< The edits broke the run, and no file could be blamed.
  fails_otherwise,  ///< No test fails, and yet the command does.
  incomplete,       ///< The command exits with 0, but its tests were not seen to end.
  not_run,          ///< The tests pass, but one that was edited did not run.
  none_ran,         ///< They end well, and none is known to have passed.
  interrupted,
  error,
};

struct Rerun {
  Ending ending = Ending::green;
  size_t rounds = 0;  ///< Those whose edits were kept.
  Report report;      ///< Of the last run that counts, judged against the first tolerances.
  std::vector<fix::Edit> edits;
  std::vector<fix::DeclinedEdit> declined_edits;
  size_t statements_taken_back = 0;  ///< Of tests that turned out not to fail by rounding.
  std::vector<Error> errors;         ///< What stopped it, and the files that need a look.
};

/// With no inputs, it starts by running the command. `tell` gets a line of progress.
Result<Rerun> fix_and_rerun(const AnalysisRequest& request, const RerunRequest& rerun,
                            const Tell& tell);

}  // namespace nearmiss
