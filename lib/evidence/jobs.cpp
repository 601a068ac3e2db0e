#include "evidence/jobs.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>
#include <utility>

#include "evidence/dead_shards.hpp"
#include "evidence/fold.hpp"
#include "support/lists.hpp"

namespace nearmiss {
namespace {

std::string_view folder_of(std::string_view path) {
  return path.substr(0, path.size() - after_last(path, "/").size());
}

/// A file named `<number>_<name>.txt`: a whole job, or one of its steps.
struct Numbered {
  int64_t number = 0;
  std::string_view name;
};

std::optional<Numbered> numbered(std::string_view path) {
  std::string_view name = after_last(path, "/");
  const bool negative = consume(name, "-");
  const auto number = parse_count(consume_while(name, is_digit));
  if (!number || !consume(name, "_") || !consume_suffix(name, ".txt")) return std::nullopt;
  return Numbered{negative ? -1 : static_cast<int64_t>(*number), trim(name)};
}

std::string_view stated_job_name(const Run& run) {
  const auto clue = std::ranges::find(run.clues, ClueKind::job_name, &PlatformClue::kind);
  return clue == run.clues.end() ? std::string_view{} : clue->text;
}

bool is_news(const LogRun& run) {
  return !run.is_set_aside && (run.has_tests || !run.halts.empty());
}

/// Another run speaks for this file.
void set_aside(LogRun& run) {
  run.is_set_aside = true;
}

/// No later pass is a retry of a failure under these.
constexpr AttemptSetup kPastRetrying{.settings = UINT64_MAX};

/// Marks the job's failures that pass in this later step, under the same conditions.
void note_retries(LogRun& job, const LogRun& step) {
  for (size_t i = 0; i < job.failures.size(); ++i) {
    Failure& failure = job.failures[i];
    AttemptSetup& failed = job.failed_under[i];
    const bool by_wrapper = passed_as_a_whole(step, failure);
    const auto is_a_retry = [&](AttemptSetup passed) {
      if (by_wrapper) passed.variant = failed.variant;
      return is_retry_in_later_step(failed, passed);
    };
    if ((by_wrapper || passed_in(step, failure)) && std::ranges::any_of(step.ran_under, is_a_retry))
      failure.flaky = true;
    if (step.last_program != 0 && step.last_program != failed.program) ++failed.changes;
  }
}

/// A test that fails in several steps is one failure.
void add_failures(LogRun& job, LogRun& step, std::unordered_map<uint64_t, size_t>& place_of_test) {
  for (size_t i = 0; i < step.failures.size(); ++i) {
    Failure& failure = step.failures[i];
    failure.log = step.source;
    const size_t place =
        place_of_test.try_emplace(test_hash(failure.suite, failure.test), job.failures.size())
            .first->second;
    if (place == job.failures.size() || failure.test.empty() ||
        job.failures[place].log == step.source) {
      job.failures.push_back(std::move(failure));
      job.failed_under.push_back(step.failed_under[i]);
      continue;
    }
    Failure& known = job.failures[place];
    const bool goes_on =
        known.flaky || is_retry_in_later_step(job.failed_under[place], step.failed_under[i]);
    known.flaky = failure.flaky && goes_on;
    known.crashed = known.crashed || failure.crashed;
    known.attempts += failure.attempts;
    move_to_end(known.comparisons, failure.comparisons);
    keep_worst(known.comparisons);
    job.failed_under[place] = goes_on ? step.failed_under[i] : kPastRetrying;
  }
}

/// Adds the steps' files, in order, to their job.
void add_steps(LogRun& job, const std::vector<LogRun*>& steps) {
  std::unordered_map<uint64_t, size_t> place_of_test;
  for (LogRun* step : steps) {
    note_retries(job, *step);
    add_failures(job, *step, place_of_test);
    if (step->passed > 0) job.went_on();
    for (Halt& halt : step->halts) {
      halt.gap.log = after_last(step->source, "/");
      job.add_halt(std::move(halt));
    }
    for (Gap& gap : step->gaps) gap.log = after_last(step->source, "/");
    move_to_end(job.gaps, step->gaps);
    for (const std::string& warning : step->warnings)
      job.warnings.push_back(std::string(after_last(step->source, "/")) + ": " + warning);
    job.has_tests = job.has_tests || step->has_tests;
    set_aside(*step);
    job.passed += step->passed;
    job.add_origin(step->origin);
    job.fingerprint.text ^= step->fingerprint.text;
    job.fingerprint.times ^= step->fingerprint.times;
    move_to_end(job.commands, step->commands);
    move_to_end(job.clues, step->clues);
    move_to_end(job.passes, step->passes);
    move_to_end(job.passed_siblings, step->passed_siblings);
  }
  sort_and_drop_repeats(job.passes);
  std::erase_if(job.passes, [&](uint64_t test) { return place_of_test.contains(test); });
}

/// The whole-job files, by the name that the folder of their steps would have.
std::map<std::string, LogRun*> whole_jobs(std::vector<LogRun>& runs) {
  std::map<std::string, LogRun*> jobs;
  for (LogRun& run : runs) {
    const auto file = numbered(run.source);
    if (!file) continue;
    LogRun*& job = jobs[std::string(folder_of(run.source)).append(file->name) + "/"];
    // An older backend adds a second copy under a negative number, which sorts first.
    if (job != nullptr && job->source.at(folder_of(job->source).size()) == '-') set_aside(*job);
    job = &run;
  }
  return jobs;
}

void fold_steps(std::vector<LogRun>& runs) {
  const std::map<std::string, LogRun*> jobs = whole_jobs(runs);
  std::map<std::string, std::vector<LogRun*>> folders;
  for (LogRun& run : runs) {
    if (numbered(run.source) || run.source.ends_with("/system.txt")) {
      folders[std::string(folder_of(run.source))].push_back(&run);
    }
  }
  std::vector<LogRun> from_steps;
  for (auto& [folder, files] : folders) {
    const auto whole = jobs.find(folder);
    const auto marks_steps = [](const Run* file) {
      return file->source.ends_with("/system.txt") || file->source.ends_with("_Set up job.txt");
    };
    if (whole == jobs.end() && std::ranges::none_of(files, marks_steps)) continue;
    std::ranges::sort(files, {}, [](const Run* file) {
      return numbered(file->source).value_or(Numbered{}).number;
    });
    const std::string path = folder.substr(0, folder.size() - 1);
    LogRun job{
        {.source = path, .job = std::string(after_last(path, "/")), .label = files.front()->label}};
    add_steps(job, files);
    if (whole == jobs.end()) {
      from_steps.push_back(std::move(job));
      continue;
    }
    whole->second->job = job.job;
    std::erase_if(job.clues,
                  [](const PlatformClue& clue) { return clue.kind != ClueKind::labels; });
    move_to_end(whole->second->clues, job.clues);
  }
  // File and folder can spell a job's name differently; its header does not.
  std::set<std::string_view> stated;
  for (const auto& [folder, job] : jobs) {
    if (is_news(*job)) stated.insert(stated_job_name(*job));
  }
  stated.erase("");
  std::erase_if(from_steps, [&](const Run& job) { return stated.contains(stated_job_name(job)); });
  move_to_end(runs, from_steps);
}

}  // namespace

std::vector<Run> jobs_of_input(std::vector<LogRun> runs, const std::vector<std::string>& reports) {
  std::ranges::stable_sort(runs, {}, &Run::source);
  const bool is_one_file = runs.size() == 1 && reports.empty();
  if (runs.size() > 1) fold_steps(runs);
  DeadShards dead_shards;
  for (const std::string& report : reports) dead_shards.add_file_with_tests(report, "");
  for (const LogRun& run : runs) {
    if (run.has_tests && !run.is_set_aside)
      dead_shards.add_file_with_tests(run.source, run.is_junit ? "" : run.first_line);
  }
  std::vector<Run> jobs;
  for (LogRun& run : runs) {
    if (const std::string_view name = stated_job_name(run); !name.empty()) run.job = name;
    if (!is_one_file && !is_news(run) && (run.is_set_aside || !dead_shards.includes(run))) continue;
    run.keep_gravest_halt();
    jobs.push_back(std::move(static_cast<Run&>(run)));
  }
  return jobs;
}

}  // namespace nearmiss
