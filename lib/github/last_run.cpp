#include "github/last_run.hpp"

#include <fmt/format.h>

#include "support/text.hpp"

namespace nearmiss::github {
namespace {

bool went_through(const WorkflowRun& run) {
  return is_one_of(run.status, {"completed", ""}) &&
         !is_one_of(run.conclusion,
                    {"", "cancelled", "skipped", "startup_failure", "action_required", "stale"});
}

/// GitHub lists a pull request from a fork's `main` under `main`. A repository that was renamed
/// still answers to its old name, so the reply's own name for it counts.
bool is_on_own_branch(const WorkflowRun& run, const std::string& repository,
                      const std::string& branch) {
  return run.branch == branch &&
         lower(run.head_repository) == lower(run.repository.empty() ? repository : run.repository);
}

}  // namespace

MaybeRefusal find_last_run(const Client& client, const RunAddress& like, const std::string& branch,
                           const std::set<uint64_t>& excluded, std::optional<WorkflowRun>& found) {
  const std::string actions = "/repos/" + like.repository + "/actions";
  uint64_t workflow = 0;
  const auto read_workflow = [&](std::string_view json) -> MaybeError {
    const Result<WorkflowRun> run = parse_run(json);
    if (!run) return run.error();
    workflow = run->workflow;
    return std::nullopt;
  };
  if (MaybeRefusal refusal =
          client.get(fmt::format("{}/runs/{}", actions, like.run), read_workflow))
    return refusal;

  const auto read_page = [&](std::string_view json) -> MaybeError {
    const Result<std::vector<WorkflowRun>> runs = parse_runs(json);
    if (!runs) return runs.error();
    for (const WorkflowRun& run : *runs) {
      if (run.workflow == workflow && went_through(run) && !excluded.contains(run.id) &&
          is_on_own_branch(run, like.repository, branch) &&
          (!found || run.created_at > found->created_at))
        found = run;
    }
    return std::nullopt;
  };
  // The newest come first.
  return client.get_pages(fmt::format("{}/workflows/{}/runs?branch={}&status=completed", actions,
                                      workflow, http::percent_encoded(branch)),
                          read_page, [&] { return found.has_value(); });
}

}  // namespace nearmiss::github
