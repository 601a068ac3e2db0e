#include "pipeline/rerun.hpp"

#include <algorithm>
#include <memory>

#include <fmt/format.h>

#include "fix/rerun/awaited.hpp"
#include "fix/rerun/before_edits.hpp"
#include "fix/rerun/breakage.hpp"
#include "fix/rerun/first_verdicts.hpp"
#include "fix/rerun/history.hpp"
#include "fix/write/saving.hpp"
#include "pipeline/edits/command_run.hpp"
#include "pipeline/edits/from_advice.hpp"
#include "summary/summary.hpp"
#include "support/interruptions.hpp"

namespace nearmiss {
namespace {

using fix::EditedFile;

bool fails_in(const Report& report, uint64_t test) {
  return std::ranges::any_of(report.findings, [&](const Finding& finding) {
    return finding.facts.identity == test && !finding.facts.failure->flaky;
  });
}

class Rerunner {
 public:
  Rerunner(Analyser& analyser, const AnalysisRequest& request, const RerunRequest& rerun,
           const Tell& tell)
      : analyser_(analyser), request_(request), rerun_(rerun), tell_(tell), options_(request.fix) {}

  Result<Rerun> run() && {
    if (request_.inputs.empty()) {
      if (MaybeError error = start_afresh()) return *error;
    } else {
      result_.report = analyser_.judge(analyser_.read(request_.inputs));
      if (!result_.report.evidence->errors.empty())
        return Error{result_.report.evidence->errors.front().message};
    }
    while (!ending_) stop_at(play_round());
    stop_at(conclude());
    result_.ending = *ending_;
    return std::move(result_);
  }

 private:
  void stop_at(const MaybeError& error) {
    if (!error) return;
    result_.errors.push_back(*error);
    ending_ = Ending::error;
  }

  /// Sets the ending if the command had to be stopped.
  Result<CommandRun> try_command(std::string_view purpose = "") {
    tell_(fmt::format("run {}{}…", ++runs_, purpose));
    Result<CommandRun> tried = run_and_judge(rerun_.command, analyser_);
    if (!tried) return tried;
    if (Interruptions::have_come()) {
      ending_ = Ending::interrupted;
    } else if (tried->end == CommandResult::End::timed_out) {
      stop_at(Error{fmt::format("the command was stopped after {} s; --time-limit allows more{}",
                                rerun_.command.time_limit.count() / 1000,
                                last_lines_of(tried->output))});
    } else if (tried->report.has_tests) {
      tell_(fmt::format("run {}: {} failed, {} passed", runs_, tried->red_tests(),
                        tried->report.passed));
    }
    return tried;
  }

  void accept(CommandRun tried) {
    const bool is_first_run = !std::exchange(options_.is_log_fresh, true);
    awaited_.note_passes(tried.report, is_first_run);
    const bool is_red = tried.red_tests() > 0;
    result_.report = std::move(tried.report);
    if (is_red || ending_) return;
    const bool is_whole = std::ranges::all_of(result_.report.evidence->runs, is_complete) &&
                          result_.report.evidence->errors.empty();
    if (!is_whole) {
      tell_(fmt::format("the command ended with status {}:{}", tried.status,
                        last_lines_of(tried.output)));
      ending_ = tried.status == 0 ? Ending::incomplete : Ending::fails_otherwise;
    } else {
      ending_ = ending_of_a_green_run();
    }
  }

  Ending ending_of_a_green_run() {
    const std::vector<std::string> unseen = awaited_.names();
    if (unseen.empty())
      return result_.report.passed + result_.report.findings.size() > 0 ? Ending::green
                                                                        : Ending::none_ran;
    const size_t others = unseen.size() - 1;
    const std::string names =
        unseen.front() + (others > 0 ? " and " + counted(others, "other") : "");
    tell_("edited, and not seen to run since: " + names +
          ". The command must run them, and name them if it skips others, as `pytest -v` does");
    Evidence evidence = *result_.report.evidence;
    evidence.runs.front().gaps.push_back({.kind = GapKind::not_run, .cause = names});
    result_.report = analyser_.judge(std::move(evidence));
    return Ending::not_run;
  }

  MaybeError start_afresh() {
    Result<CommandRun> tried = try_command();
    if (!tried) return tried.error();
    if (!tried->report.has_tests && !ending_) {
      return Error{fmt::format("the command printed no test results, and ended with status {}{}",
                               tried->status, last_lines_of(tried->output))};
    }
    accept(std::move(*tried));
    return std::nullopt;
  }

  /// Anew each time, since a project keeps the files that it has read, and its user may save some.
  Result<std::unique_ptr<fix::Project>> read_checkout() {
    Result<source::Checkout> checkout = source::Checkout::open(options_.root);
    if (!checkout) return checkout.error();
    auto project = std::make_unique<fix::Project>(std::move(*checkout));
    history_.follow(*project);
    return project;
  }

  Result<fix::Fixes> plan() {
    const Result<std::unique_ptr<fix::Project>> checkout = read_checkout();
    if (!checkout) return checkout.error();
    fix::Project& project = **checkout;
    if (std::optional<Evidence> start = fix::evidence_before_edits(
            history_.rounds(), project, result_.report.facts(), analyser_.families())) {
      const Report at_start = analyser_.judge(std::move(*start));
      result_.report = summarise(std::make_shared<const Conclusions>(fix::held_to_start(
                                     *result_.report.conclusions, *at_start.conclusions)),
                                 request_.group_by);
    }
    return edits_for_advice(project, result_.report, analyser_.families(), analyser_.policy(),
                            options_)
        .fixes;
  }

  MaybeError play_round() {
    Result<fix::Fixes> fixes = plan();
    if (!fixes) return fixes.error();
    // A log from elsewhere may be stale, or about other tests.
    if (fixes->files.empty() && runs_ == 0) return start_afresh();
    result_.declined_edits = fixes->declined_edits;
    if (fixes->files.empty()) ending_ = Ending::nothing_to_edit;
    if (!ending_ && result_.rounds == rerun_.most_rounds) ending_ = Ending::most_rounds;
    if (!ending_ && Interruptions::have_come()) ending_ = Ending::interrupted;
    if (ending_) return std::nullopt;

    tell_(fmt::format("round {}: {} in {}", result_.rounds + 1,
                      counted(fixes->edits.size(), "edit"), counted(fixes->files.size(), "file")));
    fix::OpenRound round(options_.root, fixes->files, tell_);
    const MaybeError not_written = round.write();
    Result<CommandRun> tried = not_written ? *not_written : try_command();
    const Result<bool> is_kept = tried ? confirm(*tried, round, fixes->files) : tried.error();
    if (is_kept && *is_kept) {
      awaited_.add(fixes->edits, result_.report);
      history_.record(std::move(*fixes));
      ++result_.rounds;
      result_.declined_edits.clear();
      accept(std::move(*tried));
      return std::nullopt;
    }
    if (!is_kept) stop_at(is_kept.error());
    for (const Error& error : round.take_back()) stop_at(error);
    return std::nullopt;
  }

  /// Says why a round is taken back, and whether another may follow. It may run the tests again,
  /// and `tried` is then the last run that had the edits.
  Result<bool> confirm(CommandRun& tried, fix::OpenRound& round,
                       const std::vector<EditedFile>& files) {
    if (ending_) return false;
    std::optional<fix::Breakage> breakage =
        fix::find_breakage(result_.report, tried.report, files, tried.output);
    std::set<uint64_t> suspects = fix::newly_failing(result_.report, tried.report);
    std::erase_if(suspects, [&](uint64_t test) { return unsteady_.contains(test); });
    if (breakage ? breakage->may_be_chance : !suspects.empty()) {
      Result<CommandRun> again = try_command(", to see whether that was chance");
      if (!again) return again.error();
      if (ending_) return false;
      tried = std::move(*again);
      breakage = fix::find_breakage(result_.report, tried.report, files, tried.output);
      clear(suspects, [&](uint64_t test) { return !fails_in(tried.report, test); });
    }
    if (!breakage && !suspects.empty()) {
      if (MaybeError error = try_without_edits(suspects, round)) return *error;
      if (ending_) return false;
      if (!suspects.empty()) breakage = fix::breakage_of(suspects, tried.report, files);
    }
    if (breakage) {
      tell_(fmt::format("round {} is taken back: {}{}", result_.rounds + 1, breakage->what,
                        breakage->stops_the_run ? last_lines_of(tried.output) : ""));
      options_.untouchable.insert(breakage->files.begin(), breakage->files.end());
      if (breakage->files.empty()) ending_ = Ending::broken;
    } else if (fix::fails_alike(result_.report, tried.report)) {
      ending_ = Ending::no_effect;
    }
    return !breakage && !ending_;
  }

  /// Clears the suspects that fail without the edits too. If that is all, the edits come back.
  MaybeError try_without_edits(std::set<uint64_t>& suspects, fix::OpenRound& round) {
    if (!round.take_back().empty()) return std::nullopt;
    const Result<CommandRun> plain = try_command(", without this round's edits");
    if (!plain) return plain.error();
    clear(suspects, [&](uint64_t test) { return fails_in(plain->report, test); });
    if (ending_ || !suspects.empty()) return std::nullopt;
    tell_("what has begun to fail does so without the edits too, so they stay");
    return round.write();
  }

  void clear(std::set<uint64_t>& suspects, const std::function<bool(uint64_t)>& is_unsteady) {
    std::ranges::copy_if(suspects, std::inserter(unsteady_, unsteady_.end()), is_unsteady);
    std::erase_if(suspects, [&](uint64_t test) { return unsteady_.contains(test); });
  }

  /// A test stops at its first miss, so its assertions get their figures one round at a time.
  MaybeError give_siblings_one_figure() {
    const Result<std::unique_ptr<fix::Project>> project = read_checkout();
    if (!project) return project.error();
    if (ending_ == Ending::interrupted || analyser_.policy().max_loosening ||
        !analyser_.policy().ceilings.empty())
      return std::nullopt;
    for (const auto& [file, edits] : history_.with_siblings_alike(**project)) {
      if (MaybeError error = fix::write_edit_between_runs(options_.root, file)) return error;
      history_.revise(file, edits);
    }
    return std::nullopt;
  }

  /// A test that has turned out not to fail by rounding gets its tolerances back. Else the next use
  /// of the command would start from the looser ones.
  MaybeError conclude() {
    std::set<uint64_t> doubted;
    for (const Finding& finding : result_.report.findings) {
      const Verdict verdict = finding.judgement().verdict;
      if (verdict == Verdict::suspect ||
          (verdict == Verdict::unclear && !options_.includes_unclear))
        doubted.insert(finding.facts.function);
    }
    // Such an edit has loosened only other jobs.
    for (const fix::DeclinedEdit& declined : result_.declined_edits) {
      if (declined.why.reason == fix::DeclineReason::condition_is_false)
        doubted.insert(declined.function);
    }
    if (MaybeError error = give_siblings_one_figure()) return error;
    const Result<std::unique_ptr<fix::Project>> edited = read_checkout();
    if (!edited) return edited.error();
    const size_t written = history_.in_sum(**edited).size();
    for (const EditedFile& file : history_.without_edits_for(**edited, doubted)) {
      const MaybeError error = fix::write_edit_between_runs(options_.root, file);
      error ? stop_at(error) : history_.forget(file, doubted);
    }
    const Result<std::unique_ptr<fix::Project>> restored = read_checkout();
    if (!restored) return restored.error();
    result_.edits = history_.in_sum(**restored);
    result_.statements_taken_back = written - result_.edits.size();
    return std::nullopt;
  }

  Analyser& analyser_;
  const AnalysisRequest& request_;
  const RerunRequest& rerun_;
  const Tell& tell_;
  fix::Options options_;
  fix::EditHistory history_;
  fix::AwaitedTests awaited_;
  std::set<uint64_t> unsteady_;  ///< Tests that pass and fail whatever is edited.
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
