#include <algorithm>
#include <filesystem>

#include "analysis.hpp"
#include "diagnostics.hpp"
#include "github/step_files.hpp"
#include "report/annotations.hpp"
#include "report/json.hpp"
#include "report/markdown.hpp"
#include "report/text.hpp"
#include "source/repository_path.hpp"

namespace nearmiss {
namespace {

/// A saved report may be written over, as its evidence is in the new one. A log may not.
bool is_a_log_that_was_read(const std::string& path, const Report& report,
                            const AnalysisOptions& options) {
  return std::ranges::any_of(options.request.inputs, [&](const Input& input) {
    std::error_code missing;
    return std::filesystem::equivalent(path, input.path, missing) &&
           std::ranges::any_of(report.evidence->runs, [&](const Run& run) {
             return run.has_tests &&
                    (run.source == input.path || run.source.starts_with(input.path + "/"));
           });
  });
}

}  // namespace

ExitCode run(const AnalyzeCommand& command) {
  // Never freed: the process is about to end, and a large report takes long to take apart.
  static const Result<Analysis>& analysis = *new Result<Analysis>(analyse_aloud(command.analysis));
  if (!analysis) return fail(analysis.error());
  const Report& report = analysis->report;
  const github::Environment& environment = github::Environment::of_process();
  const std::string path = command.output == "-" ? "" : command.output;
  if (is_a_log_that_was_read(path, report, command.analysis))
    return fail({path + ": it is one of the logs, so the report is not written over it"});
  const Producer write = [&](const Sink& sink) {
    if (command.format == "json") {
      write_json(report, sink);
    } else if (command.format == "markdown") {
      sink(render_markdown(report, {.patch = analysis->patch}));
    } else if (command.format == "github") {
      const std::string& root = command.analysis.request.fix.root;
      RepositoryPaths paths(root.empty() ? environment.workspace : root);
      sink(render_annotations(report, [&](std::string_view file) { return paths.resolve(file); }));
    } else {
      sink(render_text(report, {path.empty() && wants_colour(stdout), command.lists_all}));
    }
  };

  Trouble trouble;
  trouble.check(write_report(path, write));
  if (command.writes_step_summary) trouble.check(append_step_summary(*analysis));
  if (command.writes_step_outputs)
    trouble.check(github::append_step_outputs(environment, render_step_outputs(report)));
  return trouble.or_else(report, command.analysis);
}

}  // namespace nearmiss
