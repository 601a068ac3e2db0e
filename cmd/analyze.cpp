#include "analysis.hpp"
#include "diagnostics.hpp"
#include "github/step_files.hpp"
#include "output_guard.hpp"
#include "report/annotations.hpp"
#include "report/html.hpp"
#include "report/json.hpp"
#include "report/markdown.hpp"
#include "report/text.hpp"
#include "source/repository_path.hpp"

namespace nearmiss {

ExitCode write_reports(const Analysis& analysis, const AnalyzeCommand& command) {
  const std::string& path = command.output;
  const Report& report = analysis.report;
  const github::Environment& environment = github::Environment::of_process();
  const Producer write = [&](const Sink& sink) {
    if (command.format == "json") {
      write_json(report, sink);
    } else if (command.format == "markdown") {
      sink(render_markdown(report, page_options(command.analysis, report)));
    } else if (command.format == "html") {
      write_html(report, sink);
    } else if (command.format == "github") {
      const std::string& root = command.analysis.request.fix.root;
      RepositoryPaths paths(root.empty() ? environment.workspace : root);
      sink(render_annotations(report, [&](std::string_view file) { return paths.resolve(file); }));
    } else {
      sink(render_text(report, {path.empty() && wants_colour(stdout), command.lists_all}));
    }
  };

  WriteErrors write_errors;
  write_errors.check(write_report(path, write));
  if (command.writes_step_summary)
    write_errors.check(append_step_summary(analysis, command.analysis));
  if (command.writes_step_outputs)
    write_errors.check(github::append_step_outputs(environment, render_step_outputs(report)));
  return write_errors.or_else(report, command.analysis);
}

ExitCode run(const AnalyzeCommand& command) {
  if (const MaybeError refusal = refusal_to_replace(command)) return fail(*refusal);
  // Never freed: the process is about to end, and a large report takes long to take apart.
  static const Result<Analysis>& analysis =
      *new Result<Analysis>(analyse_with_progress(command.analysis));
  return analysis ? write_reports(*analysis, command) : fail(analysis.error());
}

}  // namespace nearmiss
