#include "pipeline/explain.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "change/scratch_folder.hpp"
#include "evidence/masking.hpp"
#include "pipeline/edits/command_run.hpp"
#include "pipeline/experiments/investigation.hpp"
#include "support/interruptions.hpp"
#include "support/lists.hpp"
#include "support/pattern.hpp"
#include "support/unicode.hpp"

namespace nearmiss {
namespace {

namespace fs = std::filesystem;

MaybeError refusal_of(const std::vector<std::string>& command) {
  static const Pattern kInstalls(
      R"(\b(?:pip[\d.]*(?: -\S+)* install|maturin develop|setup\.py (?:install|develop)|uv sync|)"
      R"((?:poetry|pdm|flit) install)\b)");
  const std::string text = join(command, " ");
  const Match found = kInstalls.find(text);
  if (!found) return std::nullopt;
  return Error{fmt::format(
      "`{}` would leave an experiment's code in your environment. Install the project first; if it "
      "has compiled parts, let the command build them in place",
      found[0])};
}

/// Each once, without those that are known to be flaky.
std::vector<Failure> tests_that_fail_in(const Evidence& evidence) {
  std::vector<Failure> tests;
  std::set<uint64_t> seen;
  for (const Run& run : evidence.runs) {
    for (const Failure& failure : run.failures) {
      if (!failure.flaky && seen.insert(test_hash(failure.suite, failure.test)).second)
        tests.push_back(failure);
    }
  }
  return tests;
}

bool is_unnamed(const Failure& failure) {
  return failure.test.empty();
}

class Explainer {
 public:
  Explainer(const ExperimentTools& tools, bool has_logs) : tools_(tools), has_logs_(has_logs) {}

  Result<Evidence> explain(Evidence logs) && {
    std::vector<Failure> only = tests_that_fail_in(logs);
    if (std::ranges::any_of(only, is_unnamed)) only.clear();
    CopyRun first = tools_.runner.run(
        {{},
         only,
         only.empty() ? "all tests" : "the failing tests",
         has_logs_ ? CopyRunner::ExtraRuns::none : CopyRunner::ExtraRuns::past_misses});
    if (const MaybeError error = check_the_runs()) return *error;
    if (!first.has_tests()) return Error{why_no_test_ran(first)};
    evidence_ = std::move(has_logs_ ? logs : first.evidence);
    for (Run& run : evidence_.runs) {
      for (Failure& failure : run.failures)
        failure.experiment = {failure.flaky ? Blame::chance : Blame::not_found};
    }
    for (const Failure& test : tests_that_fail_in(evidence_))
      waiting_[{.runs_all_tests = is_unnamed(test)}].push_back(test);
    // A test comes back only for slower settings, so this ends.
    while (!waiting_.empty()) {
      const auto next = waiting_.extract(waiting_.begin());
      if (const MaybeError error = answer(next.mapped(), next.key())) return *error;
    }
    if (!unproven_.empty() && !has_a_culprit_) return Error{unproven_};
    move_to_end(evidence_.baseline.runs, measured_);
    add_warnings();
    mask_secrets(evidence_);
    return std::move(evidence_);
  }

 private:
  MaybeError check_the_runs() const {
    const std::string stray = tools_.python.code_from_elsewhere();
    if (stray.empty()) return tools_.runner.error();
    return Error{stray +
                 ", so the tests do not run the scratch copy's code. Use paths from the checkout's "
                 "folder, and an editable install or PYTHONPATH"};
  }

  std::string why_no_test_ran(const CopyRun& first) const {
    if (tools_.runner.has_stopped())
      return Interruptions::have_come() ? "stopped before any test had run"
                                        : "the first run had not ended when the budget did; raise "
                                          "--budget, unless a test hangs";
    const std::vector<std::string>& left_out = tools_.subject.copy.left_out();
    return fmt::format(
        "the command ran {} in the scratch copy{}{}{}",
        has_logs_ ? "none of the log's failing tests" : "no test",
        left_out.empty() ? "" : ", which lacks the large " + printable(join(left_out, ", ")),
        trim(first.output).empty() ? "" : "; it ends with:", last_lines_of(first.output));
  }

  MaybeError answer(const std::vector<Failure>& tests, const explain::RunSettings& settings) {
    Result<Answers> answers = investigate(tools_, tests, settings);
    if (!answers) return answers.error();
    if (MaybeError error = check_the_runs()) return error;
    std::map<uint64_t, const Answer*> by_test;
    for (size_t i = 0; i < tests.size(); ++i) {
      requeue_if_in_doubt(tests[i], settings, answers->of_tests[i]);
      by_test[test_hash(tests[i].suite, tests[i].test)] = &answers->of_tests[i];
    }
    for (Run& run : evidence_.runs) {
      run.has_baseline = true;
      for (Failure& failure : run.failures) {
        const auto own = by_test.find(test_hash(failure.suite, failure.test));
        if (own == by_test.end()) continue;
        const Answer& answer = *own->second;
        failure.experiment = answer.experiment;
        if (!has_logs_)
          failure.flaky = answer.experiment.blame == Blame::chance && answer.has_passed;
      }
    }
    forget(tests, measured_);
    move_to_end(measured_, answers->measured);
    move_to_end(evidence_.baseline.warnings, answers->warnings);
    return std::nullopt;
  }

  void requeue_if_in_doubt(const Failure& test, explain::RunSettings settings, Answer& answer) {
    Blame& blame = answer.experiment.blame;
    // It failed in our first run, and not now. It may depend on another test, so all are run; if it
    // passes then too, it is flaky.
    if (!has_logs_ && (blame == Blame::elsewhere || blame == Blame::not_run_here)) {
      if (!std::exchange(settings.runs_all_tests, true)) waiting_[settings].push_back(test);
      if (blame == Blame::elsewhere) blame = Blame::chance;
    }
    if (answer.doubt.better_settings) waiting_[*answer.doubt.better_settings].push_back(test);
    if (!answer.doubt.complaint.empty()) unproven_ = answer.doubt.complaint;
    has_a_culprit_ = has_a_culprit_ || !answer.experiment.culprits.empty();
  }

  void add_warnings() {
    std::vector<std::string>& warnings = evidence_.baseline.warnings;
    if (!unproven_.empty()) warnings.push_back(unproven_);
    if (tools_.runner.has_stopped() && std::ranges::any_of(evidence_.runs, is_red))
      warnings.push_back(
          fmt::format("the experiments were stopped {}, so culprits may be missing",
                      Interruptions::have_come() ? "by a signal" : "at the end of --budget"));
    for (const std::string& path : tools_.subject.copy.left_out())
      warnings.push_back(printable(path) + " is too large to copy, and the tests ran without it");
    const std::string head = tools_.subject.repository.git().answer({"rev-parse", "HEAD"});
    for (const Run& run : evidence_.runs) {
      const Origin& origin = run.origin;
      if (has_logs_ && !head.empty() && !head.starts_with(origin.commit) &&
          (origin.tested_commit.empty() || !head.starts_with(origin.tested_commit)))
        warnings.push_back(fmt::format("{} is of commit {:.7}, and the checkout is at {:.7}",
                                       run.source, origin.commit, head));
    }
    sort_and_drop_repeats(warnings);
  }

  const ExperimentTools& tools_;
  bool has_logs_;
  Evidence evidence_;
  std::map<explain::RunSettings, std::vector<Failure>> waiting_;
  std::vector<Run> measured_;
  bool has_a_culprit_ = false;
  std::string unproven_;
};

}  // namespace

Result<Evidence> explain_failures(const ExplainRequest& request, std::optional<Evidence> logs,
                                  Analyser& analyser, const Tell& tell) {
  const auto start = CopyRunner::Clock::now();
  if (const MaybeError refusal = refusal_of(request.command)) return *refusal;
  const Result<change::ScratchFolder> scratch = change::ScratchFolder::make();
  if (!scratch) return scratch.error();
  const fs::path& folder = scratch->path();
  const Result<change::Repository> repository = change::Repository::open(folder);
  if (!repository) return repository.error();
  if (*fs::relative(folder, repository->root()).begin() != "..")
    return Error{"the folder for temporary files is inside the checkout; set TMPDIR to another"};
  const Result<std::string> base = repository->find_base(request.base);
  if (!base) return base.error();
  if (logs && tests_that_fail_in(*logs).empty()) return std::move(*logs);
  const Result<change::Snapshot> before = repository->snapshot_of(*base);
  if (!before) return before.error();
  if (before->empty() && !logs)
    return Error{fmt::format(
        "nothing has changed since {:.7}; name an earlier commit, as in --base HEAD~1{}", *base,
        repository->hint_if_shallow())};

  change::ScratchCopy copy(*repository, folder / "copy");
  const Result<change::Change> change =
      change::Change::between(*before, {}, copy, repository->git());
  if (!change) return change.error();
  const std::vector<std::string> files = change->files();
  tell(fmt::format("{} in {} since {:.7}; the tests run in a scratch copy",
                   counted(change->hunks().size(), "hunk"), counted(files.size(), "file"), *base));
  const Result<std::unique_ptr<Recorders>> recorders = Recorders::unpack(folder);
  if (!recorders) return recorders.error();
  const PythonSteering python(folder / "python");
  if (const MaybeError error = python.unpack(copy.checkout(), copy.root(), files)) return *error;
  CopyRunner runner({request.command, start + request.budget, tell}, copy, **recorders, python,
                    analyser.families());
  const explain::ChangeUnderTest subject{*repository, copy, *base, *change};
  const ExperimentTools tools{subject, runner, python, analyser};
  const bool has_logs = logs.has_value();
  Result<Evidence> evidence =
      Explainer(tools, has_logs).explain(std::move(logs).value_or(Evidence{}));
  if (evidence)
    tell(fmt::format("{} in {:.0f} s", counted(runner.runs(), "run"),
                     std::chrono::duration<double>(CopyRunner::Clock::now() - start).count()));
  return evidence;
}

}  // namespace nearmiss
