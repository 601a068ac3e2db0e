#include "github/artifacts.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "github/payloads.hpp"

namespace nearmiss::github {

MaybeError download_artifact(const Client& client, const RunAddress& run, const std::string& name,
                             const Client::BodyReader& read) {
  const std::string actions = "/repos/" + run.repository + "/actions";
  std::vector<Artifact> artifacts;
  if (const MaybeApiError refusal = client.list(fmt::format("{}/runs/{}/artifacts?name={}", actions,
                                                            run.run, http::percent_encoded(name)),
                                                parse_artifacts, artifacts))
    return Error{refusal->message};
  std::erase_if(artifacts,
                [&](const Artifact& it) { return it.name != name || it.is_from_a_fork; });
  if (artifacts.empty()) return Error{"it has kept none"};
  // A job that is run again keeps another.
  const Artifact newest = std::ranges::max(artifacts, {}, &Artifact::id);
  if (newest.has_expired) return Error{"it has expired"};
  const MaybeApiError refusal = client.with_retries([&] {
    return client.download_once(fmt::format("{}/artifacts/{}/zip", actions, newest.id), read);
  });
  if (!refusal) return std::nullopt;
  return Error{refusal->cause == ApiErrorKind::gone ? "it has expired" : refusal->message};
}

}  // namespace nearmiss::github
