#pragma once

#include <chrono>
#include <span>
#include <string>
#include <vector>

#include "change/scratch_copy.hpp"
#include "explain/state_runner.hpp"
#include "pipeline/analyse.hpp"
#include "record/steering.hpp"
#include "support/command.hpp"
#include "support/tell.hpp"

namespace nearmiss {

/// One run of the user's command in the scratch copy. Its paths are those of the checkout.
struct CopyRun {
  Evidence evidence;
  std::string output;
  bool ended_well = false;

  bool has_tests() const {
    return std::ranges::any_of(evidence.runs, [](const Run& run) {
      return run.passed + run.passes.size() + run.failures.size() > 0;
    });
  }
};

/// Runs the user's command in states of the scratch copy, with the recorders, within a time budget.
class CopyRunner {
 public:
  using Clock = std::chrono::steady_clock;
  struct Setting {
    std::vector<std::string> command;
    Clock::time_point deadline;
    Tell tell;
  };
  enum class ExtraRuns : uint8_t { none, past_misses, noise };
  struct RunRequest {
    const change::Snapshot& state;
    std::span<const Failure> only;  ///< Empty runs all tests.
    std::string title;              ///< For the line of progress.
    ExtraRuns further = ExtraRuns::none;
    change::Rebuild rebuild = change::Rebuild::what_changed;
  };

  CopyRunner(Setting setting, change::ScratchCopy& copy, const Recorders& recorders,
             const PythonSteering& python, const Families& families);

  /// Once it has stopped, the evidence is that of a run that was cut off.
  CopyRun run(const RunRequest& request);
  /// What the command prints under a rounding direction.
  std::string output_under(Probe direction, const RunRequest& request);

  /// The time is up, a signal has come, or there is an error.
  bool has_stopped() const;
  const MaybeError& error() const { return error_; }
  bool has_a_run_to_spare() const;
  size_t runs() const { return runs_; }

 private:
  /// In the state that the copy is in.
  Result<CommandResult> execute(std::span<const Failure> only, Recorders::Environment environment);
  ShellCommand command_in_the_copy(std::span<const Failure> only,
                                   Recorders::Environment environment) const;
  void lead_into_the_copy(Recorders::Environment& environment) const;
  void add_recordings_to(Run& run, const RunRequest& request);
  std::string output_of(const CommandResult& result) const;

  Setting setting_;
  change::ScratchCopy& copy_;
  const Recorders& recorders_;
  const PythonSteering& python_;
  const Families& families_;
  bool offers_the_header_ = true;
  size_t runs_ = 0;
  Clock::duration last_time_{};
  Clock::duration longest_time_{};
  MaybeError error_;
};

}  // namespace nearmiss
