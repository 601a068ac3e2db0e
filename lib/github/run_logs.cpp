#include "github/run_logs.hpp"

#include <algorithm>
#include <atomic>
#include <thread>

#include <fmt/core.h>

#include "evidence/merge.hpp"
#include "github/payloads.hpp"
#include "input/observed_source.hpp"
#include "pipeline/read_inputs.hpp"
#include "support/unicode.hpp"

namespace nearmiss::github {
namespace {

/// More downloads at once than this risk GitHub's secondary rate limit.
constexpr size_t kMostWorkers = 8;

std::string explain_for_logs(const Refusal& refusal) {
  if (refusal.cause == Cause::gone)
    return "the logs have expired or were deleted (HTTP 410); GitHub keeps them 90 days by default";
  if (refusal.cause == Cause::forbidden)
    return refusal.message + "; reading logs needs `actions: read`";
  return refusal.message;
}

MaybeRefusal list_jobs(const Client& client, const RunAddress& address, std::vector<Job>& jobs) {
  const std::string actions = "/repos/" + address.repository + "/actions";
  if (address.job != 0) {
    return client.get(fmt::format("{}/jobs/{}", actions, address.job),
                      [&](std::string_view json) -> MaybeError {
                        Result<Job> job = parse_job(json);
                        if (!job) return job.error();
                        if (job->status != "completed")
                          return Error{"the job has not finished, so it has no log yet"};
                        jobs.push_back(std::move(*job));
                        return std::nullopt;
                      });
  }
  const std::string jobs_of =
      address.attempt == 0 ? "jobs" : fmt::format("attempts/{}/jobs", address.attempt);
  return client.list(fmt::format("{}/runs/{}/{}", actions, address.run, jobs_of), parse_jobs, jobs);
}

/// Reads the logs of one run, from any number of threads.
class LogReader {
 public:
  LogReader(const Client& client, const RunAddress& address, const Families& families,
            const DownloadOptions& options)
      : client_(client), address_(address), families_(families), options_(options) {}

  Evidence read(const Job& job) {
    // Reports cite a log by its last component, and look for a platform in the last two.
    const std::string source = printable(fmt::format("run {}/job {}/{}", address_.run, job.id,
                                                     replace_all(one_line(job.name), "/", "_")));
    Evidence evidence;
    const MaybeRefusal refusal = download(job, source, evidence);
    if (refusal && refusal->cause == Cause::not_found && !must_have_log(job)) {
      client_.note(source + ": passed over, as it was cancelled or never ran and has no log");
      return {};
    }
    if (refusal) {
      evidence.errors = {printable(source + ": " + explain_for_logs(*refusal))};
      const Cause cause = refusal->cause;
      if (cause == Cause::bad_token || cause == Cause::forbidden || cause == Cause::rate_limited)
        is_shut_out_ = true;
    }
    // A job that builds or lints is no news, unless it failed before it reached its tests.
    std::erase_if(evidence.runs, [&](const Run& run) {
      return !run.has_tests && (refusal || job.conclusion == "success");
    });
    for (Run& run : evidence.runs) {
      run.job = printable(one_line(job.name));
      if (!job.labels.empty())
        run.clues.push_back({ClueKind::labels, printable(join(job.labels, ", "))});
    }
    return evidence;
  }

  /// Whether the API has refused in a way that holds for every other log too.
  bool is_shut_out() const { return is_shut_out_; }

 private:
  static bool must_have_log(const Job& job) {
    return !job.never_ran && job.conclusion != "cancelled";
  }

  MaybeRefusal download(const Job& job, const std::string& source, Evidence& evidence) {
    const std::string path =
        fmt::format("/repos/{}/actions/jobs/{}/logs", address_.repository, job.id);
    const auto read_log = [&](ByteSource& body) {
      ObservedSource counted_body(body, options_.on_bytes);
      evidence = read_source({source, options_.label}, counted_body, families_);
      return MaybeError{};
    };
    bool is_missing = false;
    MaybeRefusal last = client_.with_retries([&] {
      MaybeRefusal refusal = client_.download_once(path, read_log);
      is_missing = refusal && refusal->cause == Cause::not_found;
      // A log can appear some seconds after its job ends. One such wait serves all jobs.
      if (is_missing && must_have_log(job) && !has_waited_in_vain_)
        refusal = Refusal{Cause::interrupted, source + ": the log is not there yet"};
      return refusal;
    });
    if (!is_missing) return last;
    if (must_have_log(job)) has_waited_in_vain_ = true;
    return Refusal{Cause::not_found, "the log was not found (HTTP 404)"};
  }

  const Client& client_;
  const RunAddress& address_;
  const Families& families_;
  const DownloadOptions& options_;
  std::atomic<bool> is_shut_out_ = false;
  std::atomic<bool> has_waited_in_vain_ = false;
};

/// The evidence of each job that was tried.
std::vector<Evidence> read_jobs(LogReader& reader, const std::vector<Job>& jobs,
                                const DownloadOptions& options) {
  std::vector<Evidence> results(jobs.size());
  std::atomic<size_t> next = 0;
  std::atomic<size_t> done = 0;
  const auto work = [&] {
    while (!reader.is_shut_out()) {
      const size_t index = next++;
      if (index >= jobs.size()) return;
      results[index] = reader.read(jobs[index]);
      if (options.on_job) options.on_job(++done, jobs.size());
    }
  };
  if (options.on_job) options.on_job(0, jobs.size());
  {
    std::vector<std::jthread> others;
    while (others.size() + 1 < std::min({options.workers, kMostWorkers, jobs.size()}))
      others.emplace_back(work);
    work();
  }
  results.resize(std::min(next.load(), jobs.size()));
  return results;
}

}  // namespace

Evidence read_run(const Client& client, const RunAddress& address, const Families& families,
                  const DownloadOptions& options) {
  const std::string name =
      fmt::format("{} {} of {}", address.job == 0 ? "run" : "job",
                  address.job == 0 ? address.run : address.job, address.repository);
  Evidence all;
  std::vector<Job> jobs;
  if (const MaybeRefusal refusal = list_jobs(client, address, jobs))
    all.errors.push_back(printable(name + ": " + explain_for_logs(*refusal)));

  const size_t unfinished =
      std::erase_if(jobs, [](const Job& job) { return job.status != "completed"; });
  if (unfinished > 0)
    client.note(fmt::format("{}: passing over {}", name, counted(unfinished, "unfinished job")));
  std::erase_if(jobs, [](const Job& job) { return job.conclusion == "skipped"; });

  LogReader reader(client, address, families, options);
  std::vector<Evidence> results = read_jobs(reader, jobs, options);
  if (results.size() < jobs.size()) {
    all.errors.push_back(fmt::format("{}: {} not tried after that refusal", name,
                                     counted(jobs.size() - results.size(), "more log")));
  }
  results.push_back(std::move(all));
  all = merge(std::move(results));
  if (all.runs.empty() && all.errors.empty()) all.runs.push_back({.source = name});
  return all;
}

}  // namespace nearmiss::github
