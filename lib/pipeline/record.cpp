#include "pipeline/record.hpp"

#include <algorithm>
#include <chrono>

#include <fmt/format.h>

#include "evidence/masking.hpp"
#include "evidence/noise.hpp"
#include "evidence/recorded_run.hpp"
#include "evidence/saved_report.hpp"
#include "pipeline/edits/command_run.hpp"
#include "record/recorders.hpp"
#include "support/interruptions.hpp"
#include "support/lists.hpp"
#include "support/unicode.hpp"

namespace nearmiss {
namespace {

using namespace std::chrono_literals;

constexpr const char* kSource = "output";

constexpr auto kPurposes = std::to_array<std::string_view>(
    {"as it is, so that the files that it writes are right", "past its misses",
     "to find what varies by itself", "rounding up", "rounding down", "rounding toward zero"});

class RecordedCommand {
 public:
  RecordedCommand(const RecordRequest& request, const Analyser& analyser,
                  const Recorders& recorders, const Tell& tell)
      : request_(request), analyser_(analyser), recorders_(recorders), tell_(tell) {}

  Result<Evidence> run(int& status) {
    const auto start = std::chrono::steady_clock::now();
    const Result<CommandResult> result = run_command(
        {.text = shell_text_of(request_.command),
         .environment = recorders_.environment(request_.measures_noise, request_.keeps_going),
         .time_limit = std::chrono::milliseconds::max(),
         .is_in_front = true});
    if (!result) return result.error();
    status = result->status;
    // Under another direction, an iteration may never converge.
    limit_ = 60s + 10 * std::chrono::ceil<std::chrono::milliseconds>(
                            std::chrono::steady_clock::now() - start);
    Evidence evidence =
        evidence_of_command(*result, {kSource, request_.label}, analyser_.families());
    if (evidence.runs.empty()) return evidence;
    Run& run = evidence.runs.front();
    std::vector<Recording> recordings = take_recordings(recorders_, run);
    if (recordings.empty()) {
      add_messages(run);
    } else {
      add_native_probes(recordings, run);
      add_recordings(run, std::move(recordings));
    }
    add_gap_of_command(*result, evidence);
    mask_secrets(evidence);
    return evidence;
  }

 private:
  /// A further run writes over the command's reports, and may show a red test as green.
  void restore_the_reports() { run_again(Probe::none, false); }

  std::optional<CommandResult> run_again(Probe probe, bool has_a_recorder) {
    if (Interruptions::have_come()) return std::nullopt;
    tell_(fmt::format("running the command again, {}", kPurposes.at(static_cast<size_t>(probe))));
    Result<CommandResult> result =
        run_command({.text = shell_text_of(request_.command),
                     .environment = recorders_.environment_for(probe, has_a_recorder),
                     .time_limit = limit_});
    if (!result) tell_(result.error().message);
    if (result && result->end == CommandResult::End::timed_out)
      tell_("that run did not end, and was stopped");
    return result ? std::optional(std::move(*result)) : std::nullopt;
  }

  /// pytest's recorder makes its further runs itself.
  void add_native_probes(std::vector<Recording>& recordings, Run& run) {
    if (std::ranges::count(recordings, Recorder::pytest, &Recording::recorder) ==
        std::ssize(recordings))
      return;
    std::vector<Probe> probes;
    if (request_.keeps_going && is_red(run)) probes = {Probe::past_misses};
    if (request_.measures_noise) probes.assign(kNoiseProbes.begin(), kNoiseProbes.end());
    for (const Probe probe : probes) {
      run_again(probe, true);
      std::vector<Recording> more = take_recordings(recorders_, run);
      move_to_end(recordings, more);
    }
    if (!probes.empty() && is_red(run)) restore_the_reports();
  }

  void add_messages(Run& run) {
    const auto is_numeric = [](const Failure& it) { return !it.comparisons.empty(); };
    std::vector<Run> probes;
    for (const Probe probe : {Probe::up, Probe::down, Probe::zero}) {
      if (!request_.measures_noise || std::ranges::none_of(run.failures, is_numeric)) break;
      const std::optional<CommandResult> result = run_again(probe, false);
      if (!result) break;
      Evidence evidence = evidence_of_command(*result, {kSource}, analyser_.families());
      add_gap_of_command(*result, evidence);
      if (!evidence.runs.empty()) probes.push_back(std::move(evidence.runs.front()));
    }
    if (!probes.empty()) restore_the_reports();
    run.recordings.push_back(noise_of_messages(run, probes));
  }

  const RecordRequest& request_;
  const Analyser& analyser_;
  const Recorders& recorders_;
  const Tell& tell_;
  std::chrono::milliseconds limit_{};
};

}  // namespace

std::vector<Recording> take_recordings(const Recorders& recorders, Run& run) {
  std::vector<Recording> all;
  for (const std::string& path : recorders.written_files()) {
    auto file = FileSource::open(path);
    Result<Evidence> saved = file ? read_saved_report(**file) : file.error();
    if (!saved) run.warnings.push_back("a recorder's file: " + printable(saved.error().message));
    for (size_t i = 0; saved && i < saved->runs.size(); ++i) {
      move_to_end(all, saved->runs[i].recordings);
      if (run.clues.empty()) run.clues = saved->runs[i].clues;
    }
    (void)std::remove(path.c_str());
  }
  return all;
}

Result<Record> record(const RecordRequest& request, Analyser& analyser, const Tell& tell) {
  const Result<std::unique_ptr<Recorders>> recorders = Recorders::unpack();
  if (!recorders) return recorders.error();
  Record made;
  Result<Evidence> evidence =
      RecordedCommand(request, analyser, **recorders, tell).run(made.status);
  if (!evidence) return evidence.error();
  made.report = analyser.judge(std::move(*evidence));
  return made;
}

Report unfinished_record(Analyser& analyser) {
  Evidence evidence;
  evidence.runs.push_back(
      {.source = kSource,
       .gaps = {{.kind = GapKind::stopped, .cause = "the recording did not end"}}});
  return analyser.judge(std::move(evidence));
}

}  // namespace nearmiss
