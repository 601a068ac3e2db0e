#include "pipeline/experiments/copy_runner.hpp"

#include <fmt/format.h>

#include "evidence/masking.hpp"
#include "evidence/recorded_run.hpp"
#include "explain/selection.hpp"
#include "pipeline/edits/command_run.hpp"
#include "pipeline/record.hpp"
#include "support/interruptions.hpp"
#include "support/limits.hpp"
#include "support/lists.hpp"
#include "support/variables.hpp"

extern char** environ;

namespace nearmiss {
namespace {

using namespace std::chrono_literals;

constexpr const char* kName = "the command's output";

std::string describe_result(const CopyRun& ran) {
  if (!ran.has_tests()) return "no test ran";
  const size_t failed = failures_in(ran.evidence.runs);
  return failed == 0 ? "none fails" : fmt::format("{} fail{}", failed, failed == 1 ? "s" : "");
}

}  // namespace

CopyRunner::CopyRunner(Setting setting, change::ScratchCopy& copy, const Recorders& recorders,
                       const PythonSteering& python, const Families& families)
    : setting_(std::move(setting)),
      copy_(copy),
      recorders_(recorders),
      python_(python),
      families_(families) {}

bool CopyRunner::has_stopped() const {
  return error_ || Interruptions::have_come() || Clock::now() >= setting_.deadline;
}

bool CopyRunner::has_a_run_to_spare() const {
  constexpr size_t kFewRuns = 19;
  return runs_ < kFewRuns && last_time_ < 5s;
}

void CopyRunner::lead_into_the_copy(Recorders::Environment& environment) const {
  python_.add_to(environment);
  if (offers_the_header_) recorders_.offer_the_header(environment);
  for (char* const* entry = environ; *entry != nullptr; ++entry) {
    if (copy_.with_paths_of_the_copy(*entry) != *entry)
      environment.emplace(before(*entry, "="), after(*entry, "="));
  }
  for (auto& [name, value] : environment) value = copy_.with_paths_of_the_copy(value);
  // In a folder that the checkout shares, cargo would take an experiment's build for up to date.
  environment.emplace("CARGO_TARGET_DIR", copy_.working_folder() / "target");
  // `uv run` would install the copy into the user's environment.
  environment["UV_NO_SYNC"] = "1";
  // Until Python is known to import from the copy, its bytecode could land in the checkout.
  const bool may_reach_the_checkout = copy_.links_an_environment() || !python_.has_started();
  environment["PYTHONDONTWRITEBYTECODE"] = may_reach_the_checkout ? "1" : "";
  environment["PYTHONPYCACHEPREFIX"] = "";
}

ShellCommand CopyRunner::command_in_the_copy(std::span<const Failure> only,
                                             Recorders::Environment environment) const {
  lead_into_the_copy(environment);
  std::vector<std::string> words;
  for (const std::string& word : setting_.command) {
    // `PYTHONPATH=src pytest` would put our modules out of reach.
    const std::string ours = python_.folder() + ":" + recorders_.python_folder() + ":";
    words.push_back(
        replace_all(copy_.with_paths_of_the_copy(word), "PYTHONPATH=",
                    "PYTHONPATH=" + (setting_.command.size() == 1 ? shell_words({ours}) : ours)));
  }
  ShellCommand command = explain::command_for(words, only);
  // With PYTEST_CURRENT_TEST set, our plugin would take this pytest for one that a test has
  // started.
  command.text = fmt::format("{}unset PYTEST_CURRENT_TEST; {}", change::kLeaveTheHooksRepository,
                             command.text);
  command.folder = copy_.working_folder();
  command.environment.merge(environment);
  return command;
}

Result<CommandResult> CopyRunner::execute(std::span<const Failure> only,
                                          Recorders::Environment environment) {
  if (has_stopped()) return Error{"stopped"};
  std::vector<std::string> names;
  for (const Failure& failure : only) names.push_back(failure.test);
  ShellCommand command = command_in_the_copy(only, std::move(environment));
  const Clock::time_point start = Clock::now();
  // A change that is partly applied may loop for ever.
  const Clock::duration patience = runs_ == 0 ? Clock::duration::max() : 60s + 10 * longest_time_;
  command.time_limit =
      std::chrono::ceil<std::chrono::milliseconds>(std::min(patience, setting_.deadline - start));
  error_ = python_.choose_tests(names);
  Result<CommandResult> result = error_ ? *error_ : run_command(command);
  if (!result) error_ = result.error();
  ++runs_;
  last_time_ = Clock::now() - start;
  if (result && result->end == CommandResult::End::by_itself)
    longest_time_ = std::max(longest_time_, last_time_);
  return result;
}

std::string CopyRunner::output_of(const CommandResult& result) const {
  return copy_.with_paths_of_the_checkout(result.last_bytes(limits::kTextBytesPerLog));
}

void CopyRunner::add_recordings_to(Run& run, const RunRequest& request) {
  std::vector<Recording> recordings = take_recordings(recorders_, run);
  const auto are_of_pytest = [&] { return recordings.front().recorder == Recorder::pytest; };
  // pytest's recorder has made its further runs itself.
  if (!recordings.empty() && are_of_pytest()) runs_ += recordings.size() - 1;
  if (!recordings.empty() && !are_of_pytest() && request.further == ExtraRuns::noise) {
    for (const Probe probe : kNoiseProbes) {
      (void)execute(request.only, recorders_.environment_for(probe, true));
      std::vector<Recording> more = take_recordings(recorders_, run);
      move_to_end(recordings, more);
    }
  }
  for (Recording& recording : recordings) {
    for (RecordedTest& test : recording.tests) {
      for (RecordedAssertion& assertion : test.assertions) {
        for (Frame& frame : assertion.frames)
          frame.file = copy_.with_paths_of_the_checkout(frame.file);
      }
    }
  }
  add_recordings(run, std::move(recordings));
}

CopyRun CopyRunner::run(const RunRequest& request) {
  const Clock::time_point start = Clock::now();
  if (!has_stopped()) copy_.become(request.state, request.rebuild);
  const Recorders::Environment recording = recorders_.environment(
      request.further == ExtraRuns::noise, request.further == ExtraRuns::past_misses);
  Result<CommandResult> result = execute(request.only, recording);
  // The header is offered unasked, so it must not be what breaks a build.
  if (result && runs_ == 1 && result->status != 0 &&
      contains(output_of(*result), recorders_.header_folder()) &&
      recorders_.written_files().empty()) {
    offers_the_header_ = false;
    result = execute(request.only, recording);
  }
  if (!result) return {{.runs = {{.gaps = {{.kind = GapKind::stopped}}}}}};
  CopyRun ran{.output = output_of(*result),
              .ended_well = result->status == 0 && result->end == CommandResult::End::by_itself};
  MemorySource source(ran.output);
  ran.evidence = read_source({kName}, source, families_);
  if (ran.evidence.runs.empty()) ran.evidence.runs.push_back({.source = kName});
  add_recordings_to(ran.evidence.runs.front(), request);
  add_gap_of_command(*result, ran.evidence);
  // Nobody can look these lines up.
  for (Run& run : ran.evidence.runs) {
    for (Failure& failure : run.failures) failure.log_line = 0;
  }
  mask_secrets(ran.evidence);
  const bool was_cut_off = result->end != CommandResult::End::by_itself;
  setting_.tell(fmt::format("{}: {} ({:.1f} s)", request.title,
                            was_cut_off ? "stopped" : describe_result(ran),
                            std::chrono::duration<double>(Clock::now() - start).count()));
  return ran;
}

std::string CopyRunner::output_under(Probe direction, const RunRequest& request) {
  if (!has_stopped()) copy_.become(request.state, request.rebuild);
  const Result<CommandResult> result =
      execute(request.only, recorders_.environment_for(direction, false));
  return result ? output_of(*result) : "";
}

}  // namespace nearmiss
