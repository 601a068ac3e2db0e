#include "github/base_runs.hpp"

#include <algorithm>
#include <chrono>

#include <fmt/format.h>

#include "support/pattern.hpp"
#include "support/text.hpp"

namespace nearmiss::github {
namespace {

bool went_through(const WorkflowRun& run) {
  return is_one_of(run.status, {"completed", ""}) &&
         !is_one_of(run.conclusion,
                    {"", "cancelled", "skipped", "startup_failure", "action_required", "stale"});
}

/// GitHub lists a run under the branch that its workflow came from. One that a comment, a pull
/// request or another run started tests other code all the same.
bool tests_the_base(const WorkflowRun& run, const std::string& repository, const Base& base) {
  // A repository that was renamed still answers to its old name, so the reply's own name counts.
  if (lower(run.head_repository) != lower(run.repository.empty() ? repository : run.repository))
    return false;
  // A merge queue tests the very commit that it then puts on the branch.
  if (run.event == "merge_group") return !base.commit.empty() && run.commit == base.commit;
  return run.branch == base.branch &&
         is_one_of(run.event, {"push", "schedule", "workflow_dispatch", ""});
}

std::optional<std::chrono::sys_days> day_of(const WorkflowRun& run) {
  static const Pattern kDate(R"(^(\d{4})-(\d\d)-(\d\d))");
  const Match date = kDate.find(run.created_at);
  const auto part = [&](size_t group) {
    return static_cast<int>(parse_count(date[group]).value_or(0));
  };
  const std::chrono::year_month_day day = std::chrono::year(part(1)) / part(2) / part(3);
  return day.ok() ? std::optional<std::chrono::sys_days>(day) : std::nullopt;
}

}  // namespace

MaybeApiError find_base_runs(const Client& client, const RunAddress& like, const Base& base,
                             const std::set<uint64_t>& excluded, BaseRuns& found) {
  const std::string actions = "/repos/" + like.repository + "/actions";
  const auto read_own = [&](std::string_view json) -> MaybeError {
    Result<WorkflowRun> run = parse_run(json);
    if (!run) return run.error();
    found.own = std::move(*run);
    return std::nullopt;
  };
  if (MaybeApiError refusal = client.get(fmt::format("{}/runs/{}", actions, like.run), read_own))
    return refusal;

  std::set<uint64_t> seen = excluded;
  const auto read_page = [&](std::string_view json) -> MaybeError {
    const Result<std::vector<WorkflowRun>> runs = parse_runs(json);
    if (!runs) return runs.error();
    for (const WorkflowRun& run : *runs) {
      if (run.workflow == found.own.workflow && went_through(run) &&
          tests_the_base(run, like.repository, base) && seen.insert(run.id).second)
        found.others.push_back(run);
    }
    return std::nullopt;
  };
  const auto list = [&](std::string_view key, const std::string& value) {
    // The newest come first.
    return client.get_pages(fmt::format("{}/workflows/{}/runs?{}={}&status=completed", actions,
                                        found.own.workflow, key, http::percent_encoded(value)),
                            read_page, [&] { return !found.others.empty(); });
  };
  if (MaybeApiError refusal = list("branch", base.branch)) return refusal;
  const auto is_of_base = [&](const WorkflowRun& run) {
    return !base.commit.empty() && run.commit == base.commit;
  };
  if (!base.commit.empty() && std::ranges::none_of(found.others, is_of_base)) {
    if (MaybeApiError refusal = list("head_sha", base.commit); refusal && found.others.empty())
      return refusal;
  }
  // A run that was started by hand may have been told to check out something else.
  std::ranges::stable_sort(found.others, std::greater{}, [&](const WorkflowRun& run) {
    return std::tuple(run.event != "workflow_dispatch", is_of_base(run), run.created_at);
  });
  return std::nullopt;
}

int64_t days_between(const WorkflowRun& run, const WorkflowRun& later) {
  const auto from = day_of(run);
  const auto to = day_of(later);
  return from && to ? (*to - *from).count() : 0;
}

}  // namespace nearmiss::github
