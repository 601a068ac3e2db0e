#include "links.hpp"

#include <algorithm>
#include <memory>

#include <fmt/format.h>

#include "github/http.hpp"
#include "github/pull_request.hpp"
#include "github/run_address.hpp"
#include "source/repository_path.hpp"

namespace nearmiss {

Linker linker_for(const AnalysisOptions& options) {
  const github::Environment& environment = github::Environment::of_process();
  const Result<github::Event> event = github::read_event(environment);
  // Under `workflow_run`, the workflow's own commit is the default branch's.
  const bool reports_on_another = event && event->run;
  const std::string commit = reports_on_another ? event->run->head_sha : environment.commit;
  const uint64_t run = github::reported_run(environment, event ? *event : github::Event{});
  if (commit.empty() || !std::ranges::all_of(commit, is_word) ||
      !github::is_repository(environment.repository))
    return {};
  const std::string run_url = github::url_of_run(environment.repository, run, environment);
  const auto is_another_run = [&](const Input& input) {
    return github::is_url(input.path) && !(input.path + "/").starts_with(run_url + "/");
  };
  if (std::ranges::any_of(options.request.inputs, is_another_run)) return {};

  const std::string& root = options.request.fix.root;
  const auto paths = std::make_shared<RepositoryPaths>(
      environment.workspace.empty() ? root : environment.workspace);
  const std::string tree =
      fmt::format("{}/blob/{}", run_url.substr(0, run_url.rfind("/actions/")), commit);
  return [paths, tree](const Frame& frame) {
    const std::string path = paths->resolve(frame.file);
    return path.empty() || frame.line == 0
               ? ""
               : fmt::format("{}/{}#L{}", tree,
                             replace_all(http::percent_encoded(path), "%2F", "/"), frame.line);
  };
}

std::string link_to_run(const Origin& origin) {
  return origin.run != 0 && github::is_repository(origin.repository)
             ? github::url_of_run(origin.repository, origin.run, github::Environment::of_process())
             : "";
}

}  // namespace nearmiss
