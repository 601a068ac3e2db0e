#include "pipeline/read/branch_baseline.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include <fmt/format.h>

#include "evidence/merge.hpp"
#include "facts/platform.hpp"
#include "github/artifacts.hpp"
#include "github/base_runs.hpp"
#include "github/pull_request.hpp"
#include "support/unicode.hpp"

namespace nearmiss {
namespace {

/// A branch may get this many changes in a row that skip a job.
constexpr size_t kMostRunsTried = 30;
/// By then the branch, its dependencies and the runners' images have usually moved.
constexpr int64_t kDaysUntilStale = 14;

class BranchSearch {
 public:
  BranchSearch(const BranchRequest& request, const github::Client& client, const JobSearch& jobs)
      : request_(request), client_(client), jobs_(jobs), base_{request.name} {}

  /// False where there is no pull request, or no telling which.
  bool find_branch(const github::Environment& environment, const github::Event& event) {
    github::Base base;
    const github::MaybeApiError refusal = find_base(client_, environment, event, base);
    if (request_.is_automatic || base.branch == base_.branch) base_ = base;
    if (!request_.is_automatic) return true;
    if (refusal) {
      warn("the pull request is unknown: " + refusal->message, refusal->is_denial());
    } else if (base_.branch.empty() && request_.is_needed) {
      warn("this is no pull request, so there is no base branch");
    }
    return !base_.branch.empty();
  }

  void add_baseline_for(const github::RunAddress& address, std::vector<Run*> failing,
                        const std::set<uint64_t>& excluded) {
    github::BaseRuns runs;
    if (const auto refusal = find_base_runs(client_, address, base_, excluded, runs)) {
      return warn(
          refusal->message + (refusal->is_denial() ? "; finding one needs `actions: read`" : ""),
          refusal->is_denial());
    }
    if (runs.others.empty())
      return warn(
          "the branch has no finished run of this workflow; to get one, run it on pushes too");
    const size_t tried = std::min(runs.others.size(), kMostRunsTried);
    for (const github::WorkflowRun& run : std::span(runs.others).first(tried)) {
      failing = compare_with({address.repository, run.id}, run, runs.own, failing);
      if (failing.empty()) return;
    }
    for (const Run* run : failing) {
      warn(fmt::format("its last {} ran no tests in the job of {}", counted(tried, "run"),
                       run->job.empty() ? run->source : run->job));
    }
  }

  /// A workflow that has not asked for a baseline need not be allowed to read one.
  void warn(const std::string& cause, bool is_denial = false) {
    const std::string text = printable(fmt::format(
        "baseline{}: {}", base_.branch.empty() ? "" : " from branch " + base_.branch, cause));
    if (is_denial && request_.is_automatic && !request_.is_needed)
      return client_.note("no " + text);
    baseline_.warnings.push_back(text);
  }

  Baseline take() { return std::move(baseline_); }

 private:
  MatchedJobs read_record(const github::RunAddress& address, const std::vector<Run*>& today) {
    if (request_.artifact.empty()) return {};
    Evidence record;
    const MaybeError error =
        download_artifact(client_, address, request_.artifact, [&](ByteSource& zip) -> MaybeError {
          record = read_source({fmt::format("run {}/{}", address.run, request_.artifact)}, zip,
                               jobs_.families);
          const auto fault = std::ranges::find(record.errors, false, &InputError::is_saved);
          return fault == record.errors.end() ? std::nullopt : MaybeError(Error{fault->message});
        });
    std::erase_if(record.runs,
                  [](const Run& it) { return it.recordings.empty() || !it.has_tests; });
    if (error || record.runs.empty()) {
      warn(fmt::format("no record from run {}, as {}; its logs stand in", address.run,
                       error ? error->message : "it holds no tests"));
      return {};
    }
    for (Run& job : record.runs) {
      job.origin.repository = address.repository;
      job.origin.run = address.run;
    }
    for (Run* run : today) run->has_baseline = true;
    return {{std::move(record.runs)}};
  }

  /// Returns the runs whose job was skipped in it.
  std::vector<Run*> compare_with(const github::RunAddress& address, const github::WorkflowRun& run,
                                 const github::WorkflowRun& own, const std::vector<Run*>& failing) {
    github::RunLogs logs(client_, address);
    auto [found, skipped] = read_record(address, failing);
    // A green job needs no log to be held against.
    std::vector<Run*> red;
    std::ranges::copy_if(failing, std::back_inserter(red),
                         [](const Run* it) { return is_red(*it); });
    if (found.runs.empty() && !red.empty()) {
      MatchedJobs jobs = read_matching_jobs(logs, red, jobs_);
      add_to(found, jobs.baseline);
      skipped = std::move(jobs.skipped);
    }
    for (Run& job : found.runs) {
      job.origin.branch = printable(base_.branch);
      if (!run.commit.empty()) job.origin.commit = printable(run.commit);
    }
    if (const int64_t days = days_between(run, own);
        days > kDaysUntilStale && run.commit != base_.commit && !found.runs.empty()) {
      warn(fmt::format(
          "run {} is {} days older than this one{}, so a new failure may have come from the branch",
          run.id, days, base_.commit.empty() ? "" : " and not of the base commit"));
    }
    move_to_end(baseline_.runs, found.runs);
    // One line says enough of a missing permission.
    if (logs.was_denied() && found.warnings.size() > 1) found.warnings.resize(1);
    for (const std::string& warning : found.warnings) warn(warning, logs.was_denied());
    return skipped;
  }

  const BranchRequest& request_;
  const github::Client& client_;
  const JobSearch& jobs_;
  github::Base base_;
  Baseline baseline_;
};

/// The failing runs by the place in `addresses` of the run that they are of; local logs go with the
/// first.
std::map<size_t, std::vector<Run*>> by_address(const std::vector<Run*>& failing,
                                               const std::vector<github::RunAddress>& addresses) {
  std::map<size_t, std::vector<Run*>> groups;
  for (Run* run : failing) {
    const auto own = std::ranges::find(addresses, run->origin.run, &github::RunAddress::run);
    groups[own == addresses.end() ? 0 : static_cast<size_t>(own - addresses.begin())].push_back(
        run);
  }
  return groups;
}

}  // namespace

void add_branch_baseline(Evidence& evidence, const BranchRequest& request,
                         std::vector<github::RunAddress> runs, const github::ClientOptions& options,
                         JobSearch search) {
  // A saved report has a baseline of its own, which only one that is asked for replaces.
  if (!request.is_automatic) evidence.baseline = {};
  std::vector<Run*> failing;
  for (Run& run : evidence.runs) {
    run.has_baseline = run.has_baseline && request.is_automatic;
    const bool may_drift = !request.artifact.empty() && !run.recordings.empty();
    // Experiments measure the failing tests alone, and the record has the others.
    const bool lacks_a_baseline = !run.has_baseline || (may_drift && was_explained(run));
    if ((is_red(run) || may_drift) && lacks_a_baseline) failing.push_back(&run);
  }
  if (failing.empty()) return;

  const github::Environment& environment = github::Environment::of_process();
  const Result<github::Client> client = github::Client::create(environment, options);
  if (!client)
    return evidence.baseline.warnings.push_back("baseline: " + printable(client.error().message));
  const Result<github::Event> payload = github::read_event(environment);
  const github::Event event = payload ? *payload : github::Event{};
  if (runs.empty() && !event.run) {
    search.job_key = environment.job;
    search.runner =
        platform_of_run({.job = environment.runner_os + " " + environment.runner_arch}, {});
  }
  const Result<std::string> repository = github::choose_repository(request.repository, environment);
  if (const uint64_t own = reported_run(environment, event); runs.empty() && repository && own != 0)
    runs.push_back({*repository, own});

  BranchSearch branch(request, *client, search);
  if (branch.find_branch(environment, event)) {
    if (runs.empty()) branch.warn("no run is named, so the workflow is unknown");
    std::set<uint64_t> excluded;
    for (const github::RunAddress& address : runs) excluded.insert(address.run);
    for (const auto& [index, group] : by_address(failing, runs)) {
      if (index < runs.size()) branch.add_baseline_for(runs[index], group, excluded);
    }
  }
  Baseline found = branch.take();
  add_to(evidence.baseline, found);
  sort_and_drop_repeats(evidence.baseline.warnings);
}

}  // namespace nearmiss
