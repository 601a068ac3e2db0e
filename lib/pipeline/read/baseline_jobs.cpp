#include "pipeline/read/baseline_jobs.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "facts/baseline.hpp"
#include "facts/machine.hpp"
#include "facts/platform.hpp"
#include "support/lists.hpp"

namespace nearmiss {
namespace {

/// Only a job's log shows its tests, and a large workflow has too many to try them all.
constexpr size_t kMostGuesses = 24;

/// The ways to guess a run's job, the surest first.
enum class Guess : uint8_t { by_name, by_key, by_word, by_platform };

class JobMatcher {
 public:
  JobMatcher(github::RunLogs& logs, const JobSearch& search) : logs_(logs), search_(search) {}

  MatchedJobs match(std::vector<Run*> waiting) {
    if (const MaybeError error = logs_.list_jobs(listed_)) return {{.warnings = {error->message}}};
    std::ranges::copy_if(listed_, std::back_inserter(jobs_), [](const github::Job& job) {
      return job.is_finished() && !job.is_skipped();
    });
    MatchedJobs matched;
    pass_over(waiting, matched);
    for (const Guess guess : {Guess::by_name, Guess::by_key, Guess::by_word, Guess::by_platform}) {
      download_for(waiting, guess);
      for (Run* run : waiting) keep_matches_of(*run);
      std::erase_if(waiting, [](const Run* run) { return run->has_baseline; });
      pass_over(waiting, matched);
      // Stop if a download failed, or a job with our key showed no tests: a looser guess would pick
      // the wrong job.
      if (!read_.errors.empty() ||
          (guess == Guess::by_key && !std::ranges::all_of(read_.runs, &Run::has_tests)))
        break;
    }
    Baseline& baseline = matched.baseline;
    for (const size_t index : kept_) {
      Run& run = baseline.runs.emplace_back(std::move(read_.runs[index]));
      if (has_gap(run, GapKind::stopped) || has_gap(run, GapKind::not_built) ||
          has_gap(run, GapKind::not_run))
        baseline.warnings.push_back(run.source + ": it did not get through its tests");
    }
    for (const InputError& error : read_.errors) baseline.warnings.push_back(error.message);
    for (const Run* run : waiting) {
      if (!read_.errors.empty()) break;
      baseline.warnings.push_back(
          run->origin.run != 0
              ? fmt::format("{} ran no tests in a job named {}", logs_.name(), run->job)
              : fmt::format("{} has no job with the platform and the tests of {}", logs_.name(),
                            run->source));
    }
    return matched;
  }

 private:
  /// The jobs that would be this run's, by their names. A matrix that is skipped has no values in
  /// its name.
  std::vector<const github::Job*> namesakes_of(const Run& run) const {
    const std::string key = lower(run.origin.run != 0 ? before(run.job, " (") : search_.job_key);
    const std::vector<std::function<bool(const std::string&)>> fits{
        [&](const std::string& name) { return name == lower(run.job); },
        [&](const std::string& name) { return before(name, " (") == key; },
        [&](const std::string& name) { return contains(name, "test"); },
        [&](const std::string&) { return true; }};
    std::vector<const github::Job*> jobs;
    for (const auto& fit : fits) {
      for (const github::Job& job : listed_) {
        if (fit(lower(job.name))) jobs.push_back(&job);
      }
      if (!jobs.empty()) break;
    }
    return jobs;
  }

  /// A filter on the changed paths skips a job, or the steps in it.
  bool has_skipped_its_tests(const github::Job& job) const {
    if (job.is_skipped()) return true;
    const bool is_read = !has_item(jobs_, job.id, &github::Job::id);
    return job.conclusion == "success" && is_read && read_.errors.empty() &&
           !has_item(read_.runs, empty_run_for(job).job, &Run::job);
  }

  /// Leaves the runs whose job was skipped to an earlier run, so that no other job stands in.
  void pass_over(std::vector<Run*>& waiting, MatchedJobs& matched) const {
    const auto skipped = std::ranges::stable_partition(waiting, [&](const Run* run) {
      const std::vector<const github::Job*> jobs = namesakes_of(*run);
      return jobs.empty() || !std::ranges::all_of(jobs, [&](const github::Job* job) {
               return has_skipped_its_tests(*job);
             });
    });
    matched.skipped.insert(matched.skipped.end(), skipped.begin(), skipped.end());
    waiting.erase(skipped.begin(), skipped.end());
  }

  bool may_be_job_of(const Run& run, const Run& job, Guess guess) const {
    if (guess == Guess::by_name) return job.job == run.job;
    // A job from the API has its name for certain, and another job is no stand-in.
    if (run.origin.run != 0) return false;
    if (guess == Guess::by_key && lower(before(job.job, " (")) != lower(search_.job_key))
      return false;
    if (guess == Guess::by_word && !contains(lower(job.job), "test")) return false;
    const Platform own = platform_of_run(run, search_.policy);
    const Platform other = platform_of_run(job, search_.policy);
    // Where the log does not show another machine, it is from the one that this runs on.
    const bool is_from_here = may_be_the_same(own, search_.runner);
    return may_be_the_same(own, other) && (!is_from_here || may_be_the_same(search_.runner, other));
  }

  void download_for(const std::vector<Run*>& waiting, Guess guess) {
    std::vector<github::Job> wanted;
    std::erase_if(jobs_, [&](const github::Job& job) {
      const Run outline = empty_run_for(job);
      const bool is_wanted = (guess == Guess::by_name || wanted.size() < kMostGuesses) &&
                             std::ranges::any_of(waiting, [&](const Run* run) {
                               return may_be_job_of(*run, outline, guess);
                             });
      if (is_wanted) wanted.push_back(job);
      return is_wanted;
    });
    if (wanted.empty() || logs_.is_shut_out()) return;
    Evidence more = read_jobs(logs_, wanted, search_.families, search_.download);
    move_to_end(read_.runs, more.runs);
    move_to_end(read_.errors, more.errors);
  }

  void keep_matches_of(Run& run) {
    const Machine machine(run, search_.policy);
    for (size_t i = 0; i < read_.runs.size(); ++i) {
      const Run& job = read_.runs[i];
      const bool matches =
          job.job == run.job ||
          (may_be_job_of(run, job, Guess::by_platform) &&
           machine.likeness_to(Machine(job, search_.policy)) != Likeness::different &&
           ran_the_same_tests(run, job));
      if (!job.has_tests || !matches) continue;
      kept_.insert(i);
      run.has_baseline = true;
    }
  }

  github::RunLogs& logs_;
  const JobSearch& search_;
  std::vector<github::Job> listed_;
  std::vector<github::Job> jobs_;  ///< Those that ran, and have not been downloaded.
  Evidence read_;
  std::set<size_t> kept_;
};

}  // namespace

MatchedJobs read_matching_jobs(github::RunLogs& logs, const std::vector<Run*>& failing,
                               const JobSearch& search) {
  return JobMatcher(logs, search).match(failing);
}

}  // namespace nearmiss
