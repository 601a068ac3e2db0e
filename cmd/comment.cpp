#include "github/comment.hpp"

#include <algorithm>

#include "analysis.hpp"
#include "diagnostics.hpp"
#include "github/pull_request.hpp"
#include "github/run_address.hpp"
#include "report/markdown.hpp"

namespace nearmiss {
namespace {

constexpr const char* kHowToAllowComments =
    "\n    Give the job `permissions: pull-requests: write`, and check that the conversation is "
    "not locked.\n    The token of a fork's or Dependabot's pull request is always read-only: "
    "comment on those from a `workflow_run` workflow.";

/// Where the comment goes. With no number, it is the pull request that the event is about.
struct Destination {
  std::string repository;
  uint64_t pull_request = 0;
};

Result<Destination> destination_of(const CommentCommand& command,
                                   const github::Environment& environment) {
  const auto repository = github::choose_repository(command.analysis.repository, environment);
  if (!repository) return repository.error();
  const bool is_own_workflow = lower(*repository) == lower(environment.repository) &&
                               !(environment.event_path.empty() && environment.ref.empty());
  if (command.pull_request == 0 && !is_own_workflow) return Error{"no pull request: give --pr N"};
  if (environment.token.empty())
    return Error{"no token: set GH_TOKEN or GITHUB_TOKEN, or use --dry-run"};
  return Destination{*repository, command.pull_request};
}

std::string body_for(const CommentCommand& command, const Analysis& analysis,
                     const github::Environment& environment, const github::Event& event) {
  const uint64_t run = github::reported_run(environment, event);
  const std::string link = run != 0 && github::is_repository(environment.repository)
                               ? github::url_of_run(environment.repository, run, environment)
                               : "";
  return render_comment(analysis.report, github::marker_for(command.key), link,
                        page_options(command.analysis, analysis.report, github::kMostCommentBytes));
}

/// Shows a report that could not become a comment.
MaybeError show_elsewhere(const CommentCommand& command, const Analysis& analysis,
                          const github::Environment& environment) {
  if (environment.step_summary.empty())
    return write_report("", [&](const Sink& sink) {
      sink(render_markdown(analysis.report, page_options(command.analysis, analysis.report)));
    });
  report_note("the report is in the step summary");
  return append_step_summary(analysis, command.analysis);
}

/// The commits that the report is about: those of the runs that were fetched, or else the event's.
std::vector<github::ReportedCommit> heads_of(const Evidence& evidence, const Destination& to,
                                             const github::Environment& environment,
                                             const github::Event& event) {
  std::vector<github::ReportedCommit> heads;
  const bool is_own_event = lower(to.repository) == lower(environment.repository);
  const uint64_t own_run = is_own_event ? github::reported_run(environment, event) : 0;
  for (const Run& run : evidence.runs) {
    const Origin& origin = run.origin;
    if (origin.run != 0 && origin.run != own_run && !origin.commit.empty() &&
        !origin.branch.empty())
      heads.push_back({origin.commit, origin.branch});
  }
  if (!heads.empty() || !is_own_event) return heads;
  if (event.run) return {{event.run->head_sha, event.run->head_branch}};
  if (event.pull_request.number == to.pull_request && !event.pull_request.head_sha.empty())
    return {{event.pull_request.head_sha}};
  if (environment.event_name == "push" && environment.ref.starts_with("refs/heads/"))
    return {{environment.commit, std::string(after(environment.ref, "heads/"))}};
  return heads;
}

MaybeError post(const CommentCommand& command, const Analysis& analysis, Destination to,
                const github::Environment& environment, const github::Event& event) {
  const Report& report = analysis.report;
  const bool has_news = std::ranges::any_of(report.evidence->runs, is_red) ||
                        !report.facts().drifted.empty() || !report.facts().loosened.empty() ||
                        !report.facts().dropped.empty();
  if (!has_news && !report.evidence->errors.empty()) {
    report_note("any earlier comment is left as it is, since its failures may still be there");
    return std::nullopt;
  }
  const Result<github::Client> client =
      github::Client::create(environment, command.analysis.request.client);
  if (!client) return client.error();
  github::MaybeApiError refusal;
  if (to.pull_request == 0) {
    github::PullRequest found;
    refusal = github::find_pull_request(*client, environment, event, found);
    to.pull_request = found.number;
  }
  if (!refusal && to.pull_request == 0) {
    report_note("no comment: this run belongs to no open pull request, or not to its last commit");
    return show_elsewhere(command, analysis, environment);
  }
  if (!refusal && github::has_moved_on(*client, to.repository, to.pull_request,
                                       heads_of(*report.evidence, to, environment, event))) {
    report_note("no comment: the pull request has newer commits than this run's");
    return show_elsewhere(command, analysis, environment);
  }
  if (!refusal) {
    refusal = github::publish(
        *client, {to.repository, to.pull_request, github::marker_for(command.key),
                  body_for(command, analysis, environment, event), command.author, has_news});
  }
  if (!refusal) return std::nullopt;
  const std::string number = to.pull_request == 0 ? "" : "#" + std::to_string(to.pull_request);
  const std::string message =
      "could not comment on " + to.repository + number + ": " + refusal->message;
  if (refusal->cause != github::ApiErrorKind::forbidden) return Error{message};
  report_warning(message + kHowToAllowComments);
  return show_elsewhere(command, analysis, environment);
}

}  // namespace

ExitCode run(const CommentCommand& command) {
  const github::Environment& environment = github::Environment::of_process();
  const Result<Destination> destination =
      command.is_dry_run ? Destination{} : destination_of(command, environment);
  if (!destination) return fail(destination.error());
  const Result<github::Event> event = github::read_event(environment);
  const bool needs_event = !command.is_dry_run && command.pull_request == 0;
  if (!event && needs_event) return fail(event.error());
  const github::Event known = event ? *event : github::Event{};
  const Result<Analysis> analysis = analyse_with_progress(command.analysis);
  if (!analysis) return fail(analysis.error());

  const auto print = [&](const Sink& sink) {
    sink(body_for(command, *analysis, environment, known));
  };
  const MaybeError error = command.is_dry_run
                               ? write_report("", print)
                               : post(command, *analysis, *destination, environment, known);
  return error ? fail(*error) : exit_code_for(analysis->report, command.analysis);
}

}  // namespace nearmiss
