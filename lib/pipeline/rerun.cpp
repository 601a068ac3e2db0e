#include "pipeline/rerun.hpp"

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <memory>
#include <thread>

#include <fmt/format.h>
#include <unistd.h>

#include "fix/breakage.hpp"
#include "fix/history.hpp"
#include "input/byte_source.hpp"
#include "support/output_file.hpp"
#include "support/shell.hpp"

namespace nearmiss {
namespace {

using fix::EditedFile;
using Tell = std::function<void(std::string_view)>;

struct Trial {
  Report report;
  int status = 0;
  std::string ending;  ///< The last of the output.
};

size_t red_tests(const Report& report) {
  return static_cast<size_t>(
      std::ranges::count_if(report.findings, [](const Finding& it) { return !it.failure->flaky; }));
}

std::string last_lines(std::string_view output) {
  constexpr size_t kShown = 12;
  const std::vector<std::string_view> lines = split(trim(output), "\n");
  std::string text;
  for (const std::string_view line : std::span(lines).last(std::min(lines.size(), kShown)))
    text.append("\n    ").append(trim_right(line.substr(0, 200)));
  return text;
}

/// Python's bytecode cache takes a file of the same size and the same second for unchanged.
void wait_for_a_new_second(const std::string& path) {
  using std::chrono::seconds;
  std::error_code missing;
  const auto next =
      std::chrono::floor<seconds>(std::filesystem::last_write_time(path, missing)) + seconds(1);
  const auto now = std::filesystem::file_time_type::clock::now();
  // The kernel stamps files from a clock that lags by a tick.
  constexpr std::chrono::milliseconds kTick(20);
  if (!missing && next + kTick > now && next - now <= seconds(1))
    std::this_thread::sleep_for(next + kTick - now);
}

class Rerunner {
 public:
  Rerunner(Analyser& analyser, const AnalysisRequest& request, const RerunRequest& rerun,
           const Tell& tell)
      : analyser_(analyser), request_(request), rerun_(rerun), tell_(tell), options_(request.fix) {}

  Result<Rerun> run() && {
    MaybeError error;
    if (request_.inputs.empty()) {
      error = start_afresh();
    } else {
      result_.report = analyser_.judge(analyser_.read(request_.inputs));
      if (!result_.report.evidence->errors.empty())
        error = Error{result_.report.evidence->errors.front()};
    }
    while (!error && !ending_) error = play_round();
    if (!error) error = conclude();
    if (error) return *error;
    return std::move(result_);
  }

 private:
  Result<Trial> try_command() {
    tell_(fmt::format("run {}…", ++runs_));
    const Result<CommandOutput> output = run_in_shell(rerun_.command);
    if (!output) return output.error();
    FileSource source(dup(fileno(output->text.get())));
    Report report =
        analyser_.judge(read_source({"the command's output"}, source, analyser_.families()));
    constexpr size_t kKeptBytes = size_t{256} * 1024;
    if (report.has_tests && !Interruptions::have_come())
      tell_(fmt::format("run {}: {} failed, {} passed", runs_, red_tests(report), report.passed));
    return Trial{std::move(report), output->status, output->last_bytes(kKeptBytes)};
  }

  void accept(Trial trial) {
    result_.report = std::move(trial.report);
    options_.is_log_fresh = true;
    if (red_tests(result_.report) > 0) return;
    ending_ = trial.status == 0 ? Ending::green : Ending::fails_otherwise;
    if (trial.status != 0)
      tell_(fmt::format("the command ended with status {}:{}", trial.status,
                        last_lines(trial.ending)));
  }

  MaybeError start_afresh() {
    Result<Trial> trial = try_command();
    if (!trial) return trial.error();
    if (!trial->report.has_tests && !Interruptions::have_come()) {
      return Error{fmt::format("the command printed no test results, and ended with status {}{}",
                               trial->status, last_lines(trial->ending))};
    }
    accept(std::move(*trial));
    if (Interruptions::have_come()) ending_ = Ending::interrupted;
    return std::nullopt;
  }

  MaybeError write(const std::vector<EditedFile>& files, std::string EditedFile::* text) const {
    MaybeError first_error;
    for (const EditedFile& file : files) {
      const std::string path = options_.root + "/" + file.path;
      if (file.path.ends_with(".py")) wait_for_a_new_second(path);
      const MaybeError error = replace_file(path, [&](const Sink& sink) { sink(file.*text); });
      if (!first_error) first_error = error;
    }
    return first_error;
  }

  /// Anew each time, since a project keeps the files that it has read.
  Result<std::unique_ptr<fix::Project>> read_checkout() const {
    Result<source::Checkout> checkout = source::Checkout::open(options_.root);
    if (!checkout) return checkout.error();
    return std::make_unique<fix::Project>(std::move(*checkout));
  }

  Result<fix::Fixes> plan() {
    const Result<std::unique_ptr<fix::Project>> checkout = read_checkout();
    if (!checkout) return checkout.error();
    fix::Project& project = **checkout;
    if (std::optional<Evidence> start =
            history_.as_at_start(project, result_.report, analyser_.families()))
      fix::hold_to_start(result_.report, analyser_.judge(std::move(*start)));
    return plan_fixes(project, result_.report, analyser_.families(), analyser_.policy(), options_);
  }

  MaybeError play_round() {
    Result<fix::Fixes> fixes = plan();
    if (!fixes) return fixes.error();
    // A log from elsewhere may be stale, or about other tests.
    if (fixes->files.empty() && runs_ == 0) return start_afresh();
    result_.leftovers = fixes->leftovers;
    if (fixes->files.empty()) ending_ = Ending::nothing_to_edit;
    if (!ending_ && result_.rounds == rerun_.most_rounds) ending_ = Ending::most_rounds;
    if (ending_) return std::nullopt;

    tell_(fmt::format("round {}: {} in {}", result_.rounds + 1,
                      counted(fixes->edits.size(), "edit"), counted(fixes->files.size(), "file")));
    const MaybeError error = write(fixes->files, &EditedFile::after);
    Result<Trial> trial = error ? *error : try_command();
    if (trial && is_to_be_kept(*trial, fixes->files)) {
      history_.record(std::move(*fixes));
      ++result_.rounds;
      result_.leftovers.clear();
      accept(std::move(*trial));
      return std::nullopt;
    }
    const MaybeError not_restored = write(fixes->files, &EditedFile::before);
    return trial ? not_restored : trial.error();
  }

  /// Says why a round is taken back, and whether another may follow.
  bool is_to_be_kept(const Trial& trial, const std::vector<EditedFile>& files) {
    if (Interruptions::have_come()) {
      ending_ = Ending::interrupted;
    } else if (const auto breakage =
                   fix::find_breakage(result_.report, trial.report, files, trial.ending)) {
      tell_(fmt::format("round {} is taken back: {}{}", result_.rounds + 1, breakage->what,
                        trial.report.has_tests ? "" : last_lines(trial.ending)));
      options_.untouchable.insert(breakage->files.begin(), breakage->files.end());
      if (breakage->files.empty()) ending_ = Ending::broken;
    } else if (fix::fails_alike(result_.report, trial.report)) {
      ending_ = Ending::no_effect;
    } else {
      return true;
    }
    return false;
  }

  /// A test that has turned out not to fail by rounding gets its tolerances back. Else the next use
  /// of the command would start from the looser ones.
  MaybeError conclude() {
    std::set<uint64_t> doubted;
    for (const Finding& finding : result_.report.findings) {
      const Verdict verdict = finding.judgement().verdict;
      if (verdict == Verdict::suspect ||
          (verdict == Verdict::unclear && !options_.includes_unclear))
        doubted.insert(finding.function);
    }
    const Result<std::unique_ptr<fix::Project>> edited = read_checkout();
    if (!edited) return edited.error();
    const size_t written = history_.in_sum(**edited).size();
    if (MaybeError error = write(history_.take_back(**edited, doubted), &EditedFile::after))
      return error;
    const Result<std::unique_ptr<fix::Project>> restored = read_checkout();
    if (!restored) return restored.error();
    result_.edits = history_.in_sum(**restored);
    result_.statements_taken_back = written - result_.edits.size();
    result_.ending = *ending_;
    return std::nullopt;
  }

  Analyser& analyser_;
  const AnalysisRequest& request_;
  const RerunRequest& rerun_;
  const Tell& tell_;
  fix::Options options_;
  fix::History history_;
  size_t runs_ = 0;
  std::optional<Ending> ending_;
  Rerun result_;
};

}  // namespace

Result<Rerun> fix_and_rerun(const AnalysisRequest& request, const RerunRequest& rerun,
                            const Tell& tell) {
  if (const auto checkout = source::Checkout::open(request.fix.root); !checkout)
    return checkout.error();
  Result<Analyser> analyser = Analyser::open(request, {});
  if (!analyser) return analyser.error();
  return Rerunner(*analyser, request, rerun, tell).run();
}

}  // namespace nearmiss
