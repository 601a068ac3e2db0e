#include "github/pull_request.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "support/limits.hpp"
#include "support/lists.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

namespace nearmiss::github {
namespace {

uint64_t number_in_ref(std::string_view ref) {
  return consume(ref, "refs/pull/") ? parse_count(before(ref, "/")).value_or(0) : 0;
}

/// An older commit's report must not replace a newer one's, so the head has to be the run's.
PullRequest at_commit(const std::vector<PullRequest>& candidates, const std::string& sha) {
  const auto found = std::ranges::find(candidates, sha, &PullRequest::head_sha);
  return found == candidates.end() ? PullRequest{} : *found;
}

}  // namespace

Result<Event> read_event(const Environment& environment) {
  if (environment.event_path.empty()) return Event{};
  const auto failed = [&](const Error& cause) {
    return Error{fmt::format("GITHUB_EVENT_PATH {}: {}", environment.event_path, cause.message)};
  };
  auto file = FileSource::open(environment.event_path);
  if (!file) return failed(file.error());
  const Result<std::string> json = read_all(**file, limits::kJsonBytes, "an event");
  if (!json) return failed(json.error());
  Result<Event> event = parse_event(*json);
  if (!event) return failed(event.error());
  return event;
}

MaybeApiError find_pull_request(const Client& client, const Environment& environment,
                                const Event& event, PullRequest& found) {
  if (!event.run) {
    found = event.pull_request;
    if (found.number == 0) found.number = number_in_ref(environment.ref);
    if (found.base.branch.empty()) found.base.branch = environment.base_branch;
    return std::nullopt;
  }
  const TriggeringRun& run = *event.run;
  found = at_commit(run.pull_requests, run.head_sha);
  if (found.number != 0 || run.head_owner.empty() || run.head_branch.empty()) return std::nullopt;
  // The event does not name a fork's pull request, and nothing that the fork wrote can be asked.
  std::vector<PullRequest> open;
  MaybeApiError refusal =
      client.list(fmt::format("/repos/{}/pulls?state=open&head={}", environment.repository,
                              http::percent_encoded(run.head_owner + ":" + run.head_branch)),
                  parse_pull_requests, open);
  found = at_commit(open, run.head_sha);
  return refusal;
}

MaybeApiError find_base(const Client& client, const Environment& environment, const Event& event,
                        Base& found) {
  found = event.merge_queue;
  // The run that another workflow reports on has only its branch's name to show.
  static const Pattern kQueue(R"(^gh-readonly-queue/(.+)/pr-\d+-(\w+)$)");
  if (event.run && event.run->event == "merge_group") {
    const Match queue = kQueue.find(event.run->head_branch);
    found = {std::string(queue[1]), std::string(queue[2])};
  }
  if (!found.branch.empty()) return std::nullopt;
  PullRequest pull_request;
  MaybeApiError refusal = find_pull_request(client, environment, event, pull_request);
  found = pull_request.base;
  return refusal;
}

bool has_moved_on(const Client& client, const std::string& repository, uint64_t number,
                  const std::vector<ReportedCommit>& heads) {
  if (heads.empty()) return false;
  PullRequest now;
  client.get(fmt::format("/repos/{}/pulls/{}", repository, number), [&](std::string_view json) {
    if (Result<PullRequest> found = parse_pull_request(json)) now = std::move(*found);
    return MaybeError{};
  });
  // A run that a comment started is listed under the default branch, which a fork's may be named
  // as.
  const auto is_older = [&](const ReportedCommit& head) {
    return head.commit != now.head_sha && (head.branch.empty() || (head.branch == now.head_branch &&
                                                                   head.branch != now.base.branch));
  };
  return !now.head_sha.empty() && std::ranges::any_of(heads, is_older) &&
         !has_item(heads, now.head_sha, &ReportedCommit::commit);
}

uint64_t reported_run(const Environment& environment, const Event& event) {
  return event.run ? event.run->id : parse_count(environment.run_id).value_or(0);
}

}  // namespace nearmiss::github
