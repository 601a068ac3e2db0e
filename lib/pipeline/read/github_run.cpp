#include "pipeline/read/github_run.hpp"

#include <algorithm>
#include <atomic>
#include <deque>

#include <fmt/format.h>

#include "evidence/merge.hpp"
#include "input/fingerprint.hpp"
#include "input/observed_source.hpp"
#include "support/helper_thread.hpp"
#include "support/unicode.hpp"

namespace nearmiss {
namespace {

/// More downloads at once than this risk GitHub's secondary rate limit.
constexpr size_t kMostWorkers = 8;

/// The log's commit is the one that was tested, which for a pull request is a merge that nobody
/// knows by its name.
Origin origin_of(const github::Job& job, const github::RunAddress& address, const Origin& logged) {
  const std::string time = time_in(job.started_at);
  return {.commit = job.commit.empty() ? logged.commit : printable(job.commit),
          .time = time.empty() ? logged.time : time,
          .attempt = job.attempt != 0 ? job.attempt : std::max(address.attempt, logged.attempt),
          .repository = address.repository,
          .branch = printable(job.branch),
          .run = address.run,
          .conclusion = printable(job.conclusion),
          .tested_commit = logged.commit};
}

/// GitHub knows how the job ended, where its log does not show it.
void add_conclusion(Run& run, const github::Job& job) {
  const std::string cause = "GitHub calls it " + printable(job.conclusion);
  if (job.conclusion == "success") {
    // Such a step has `continue-on-error`.
    std::erase_if(run.gaps, [](const Gap& gap) { return gap.kind == GapKind::failed_step; });
  } else if (is_one_of(job.conclusion, {"timed_out", "cancelled"})) {
    if (!has_gap(run, GapKind::stopped))
      run.gaps.insert(run.gaps.begin(), {.kind = GapKind::stopped, .cause = cause});
  } else if (job.conclusion == "failure" && run.gaps.empty() && !is_red(run)) {
    run.gaps.push_back({.kind = GapKind::failed_step, .cause = cause});
  }
}

Evidence read_job(github::RunLogs& logs, const github::Job& job, const Families& families,
                  const DownloadOptions& options) {
  Evidence evidence;
  const MaybeError error = logs.download(job, [&](ByteSource& body) {
    ObservedSource counted_body(body, options.on_bytes);
    evidence = read_source({logs.name_of(job), options.label}, counted_body, families);
    return MaybeError{};
  });
  if (error) evidence.errors = {{error->message}};
  if (!error && evidence.runs.empty() && job.conclusion == "cancelled")
    evidence.runs.push_back({.source = logs.name_of(job)});
  // A job that builds or lints is no news, unless it failed before it reached its tests.
  std::erase_if(evidence.runs, [&](const Run& run) {
    return !run.has_tests && (error || job.conclusion == "success");
  });
  for (Run& run : evidence.runs) {
    Run outline = empty_run_for(job);
    run.job = std::move(outline.job);
    move_to_end(run.clues, outline.clues);
    run.origin = origin_of(job, logs.address(), run.origin);
    add_conclusion(run, job);
  }
  return evidence;
}

/// The evidence of each job that was tried.
std::vector<Evidence> read_each(github::RunLogs& logs, const std::vector<github::Job>& jobs,
                                const Families& families, const DownloadOptions& options) {
  std::vector<Evidence> results(jobs.size());
  std::atomic<size_t> next = 0;
  std::atomic<size_t> done = 0;
  const auto work = [&] {
    while (!logs.is_shut_out()) {
      const size_t index = next++;
      if (index >= jobs.size()) return;
      results[index] = read_job(logs, jobs[index], families, options);
      if (options.on_job) options.on_job(++done, jobs.size());
    }
  };
  if (options.on_job) options.on_job(0, jobs.size());

  std::deque<HelperThread> others;
  while (others.size() + 1 < std::min({options.workers, kMostWorkers, jobs.size()}))
    others.emplace_back(work);
  work();
  for (HelperThread& other : others) other.finish();
  results.resize(std::min(next.load(), jobs.size()));
  return results;
}

/// The unfinished jobs that may yet run tests. In the run that this is a step of, some are always
/// unfinished, so there only those count whose matrix has run tests already.
std::vector<Run> runs_to_come(const github::RunLogs& logs,
                              const std::vector<github::Job>& unfinished,
                              const std::vector<Run>& finished) {
  const bool is_own_run =
      parse_count(github::Environment::of_process().run_id) == logs.address().run;
  std::vector<Run> runs;
  for (const github::Job& job : unfinished) {
    Run run = empty_run_for(job);
    const auto is_of_its_matrix = [&](const Run& other) {
      return other.has_tests && before(other.job, " (") == before(run.job, " (");
    };
    if (is_own_run && std::ranges::none_of(finished, is_of_its_matrix)) continue;
    run.source = logs.name_of(job);
    run.gaps.push_back({.kind = GapKind::running});
    runs.push_back(std::move(run));
  }
  return runs;
}

}  // namespace

Run empty_run_for(const github::Job& job) {
  Run run{.job = printable(one_line(job.name))};
  if (!job.labels.empty())
    run.clues.push_back({ClueKind::labels, printable(join(job.labels, ", "))});
  return run;
}

Evidence read_jobs(github::RunLogs& logs, const std::vector<github::Job>& jobs,
                   const Families& families, const DownloadOptions& options) {
  std::vector<Evidence> results = read_each(logs, jobs, families, options);
  if (const size_t untried = jobs.size() - results.size(); untried > 0) {
    results.push_back({.errors = {{fmt::format("{}: {} not tried after that refusal", logs.name(),
                                               counted(untried, "more log"))}}});
  }
  return merge(std::move(results));
}

Evidence read_run(github::RunLogs& logs, const Families& families, const DownloadOptions& options) {
  std::vector<github::Job> jobs;
  const MaybeError error = logs.list_jobs(jobs);
  std::vector<github::Job> unfinished;
  std::ranges::remove_copy_if(jobs, std::back_inserter(unfinished), &github::Job::is_finished);
  std::erase_if(jobs,
                [](const github::Job& job) { return !job.is_finished() || job.is_skipped(); });
  std::vector<Evidence> parts(2);
  parts.front() = read_jobs(logs, jobs, families, options);
  parts.back().runs = runs_to_come(logs, unfinished, parts.front().runs);
  if (error) parts.back().errors.push_back({error->message});
  Evidence all = merge(std::move(parts));
  if (all.runs.empty() && all.errors.empty()) all.runs.push_back({.source = logs.name()});
  return all;
}

}  // namespace nearmiss
