#include "pipeline/branch_baseline.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "evidence/merge.hpp"
#include "facts/platform.hpp"
#include "github/last_run.hpp"
#include "github/pull_request.hpp"
#include "support/unicode.hpp"

namespace nearmiss {
namespace {

bool is_red(const Run& run) {
  return !std::ranges::all_of(run.failures, &Failure::flaky);
}

class BranchSearch {
 public:
  BranchSearch(const BranchRequest& request, const github::Client& client, const JobSearch& jobs)
      : request_(request), client_(client), jobs_(jobs), branch_(request.name) {}

  /// False where there is no pull request, or no telling which.
  bool find_branch(const github::Environment& environment, const github::Event& event) {
    if (!request_.is_automatic) return true;
    github::PullRequest pull_request;
    const github::MaybeRefusal refusal =
        find_pull_request(client_, environment, event, pull_request);
    branch_ = pull_request.base_branch;
    if (refusal) {
      explain("the pull request is unknown: " + refusal->message, refusal->is_denial());
    } else if (branch_.empty() && request_.is_needed) {
      explain("this is no pull request, so there is no base branch");
    }
    return !branch_.empty();
  }

  void add_baseline_for(const github::RunAddress& address, const std::vector<Run*>& failing,
                        const std::set<uint64_t>& excluded) {
    std::optional<github::WorkflowRun> last;
    if (const auto refusal = find_last_run(client_, address, branch_, excluded, last)) {
      return explain(
          refusal->message + (refusal->is_denial() ? "; finding one needs `actions: read`" : ""),
          refusal->is_denial());
    }
    if (!last)
      return explain(
          "the branch has no finished run of this workflow; to get one, run it on pushes too");
    const github::RunAddress its_address{address.repository, last->id};
    github::RunLogs logs(client_, its_address);
    Baseline found = read_matching_jobs(logs, failing, jobs_);
    for (Run& run : found.runs) {
      run.origin.branch = printable(branch_);
      if (!last->commit.empty()) run.origin.commit = printable(last->commit);
    }
    move_to_end(baseline_.runs, found.runs);
    // One line says enough of a missing permission.
    if (logs.was_denied() && found.warnings.size() > 1) found.warnings.resize(1);
    for (const std::string& warning : found.warnings) explain(warning, logs.was_denied());
  }

  /// A workflow that has not asked for a baseline need not be allowed to read one.
  void explain(const std::string& cause, bool is_denial = false) {
    const std::string text = printable(
        fmt::format("baseline{}: {}", branch_.empty() ? "" : " from branch " + branch_, cause));
    if (is_denial && request_.is_automatic && !request_.is_needed)
      return client_.note("no " + text);
    baseline_.warnings.push_back(text);
  }

  Baseline take() { return std::move(baseline_); }

 private:
  const BranchRequest& request_;
  const github::Client& client_;
  const JobSearch& jobs_;
  std::string branch_;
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
    run.was_compared = run.was_compared && request.is_automatic;
    if (is_red(run) && !run.was_compared) failing.push_back(&run);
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
    if (runs.empty()) branch.explain("no run is named, so the workflow is unknown");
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
