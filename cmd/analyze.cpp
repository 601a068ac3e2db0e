#include "analysis.hpp"
#include "diagnostics.hpp"
#include "github/pages.hpp"
#include "github/repository_path.hpp"
#include "report/annotations.hpp"
#include "report/json.hpp"
#include "report/markdown.hpp"
#include "report/text.hpp"

namespace nearmiss {

ExitCode run(const AnalyzeCommand& command) {
  // Never freed: the process is about to end, and a large report takes long to take apart.
  static const Result<Analysis>& analysis = *new Result<Analysis>(analyse(command.analysis));
  if (!analysis) return fail(analysis.error());
  const Report& report = analysis->report;
  const github::Environment& environment = github::Environment::of_process();
  const std::string path = command.output == "-" ? "" : command.output;
  const Producer write = [&](const Sink& sink) {
    if (command.format == "json") {
      write_json(report, sink);
    } else if (command.format == "markdown") {
      sink(render_markdown(report, {.patch = analysis->patch}));
    } else if (command.format == "github") {
      const std::string& root = command.analysis.root;
      github::RepositoryPaths paths(root.empty() ? environment.workspace : root);
      sink(render_annotations(report, [&](std::string_view file) { return paths.resolve(file); }));
    } else {
      sink(render_text(report, {path.empty() && wants_colour(stdout), command.lists_all}));
    }
  };

  ExitCode code = exit_code_for(report, command.analysis);
  const auto check = [&](const MaybeError& error) { code = error ? fail(*error) : code; };
  check(write_report(path, write));
  if (command.writes_step_summary)
    check(github::append_step_summary(report, analysis->patch, environment));
  if (command.writes_step_outputs) check(github::append_step_outputs(report, environment));
  return code;
}

}  // namespace nearmiss
