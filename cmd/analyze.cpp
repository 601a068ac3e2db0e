#include <algorithm>
#include <filesystem>

#include "analysis.hpp"
#include "diagnostics.hpp"
#include "evidence/saved_report.hpp"
#include "github/step_files.hpp"
#include "input/documents.hpp"
#include "report/annotations.hpp"
#include "report/html.hpp"
#include "report/json.hpp"
#include "report/markdown.hpp"
#include "report/text.hpp"
#include "source/repository_path.hpp"
#include "support/pattern.hpp"

namespace nearmiss {
namespace {

bool is_same_file(const std::string& path, const std::string& input) {
  std::error_code missing;
  return std::filesystem::equivalent(path, input == "-" ? "/dev/stdin" : input, missing);
}

bool is_rendered_report(std::string_view head) {
  static const Pattern kHeadline(
      R"(^(?:\*\*)?(?:No (?:test failed|test output|failure was found)|[\d,]+ tests? failed[^\n]*: [^\n]*\.\**\n))");
  return kHeadline.occurs_in(head) ||
         contains(head, R"(<meta name="generator" content="nearmiss">)");
}

/// An empty file has nothing to lose, and an earlier report's evidence is in the new one.
bool may_hold_a_log(const std::string& path) {
  std::error_code missing;
  if (!std::filesystem::is_regular_file(path, missing)) return false;
  const auto file = FileSource::open(path);
  if (!file) return true;
  const PeekedSource content(**file);
  return !content.head().empty() && !is_saved_report(content.head()) &&
         !is_rendered_report(content.head());
}

bool is_one_of_the_logs(const std::string& path, const AnalysisRequest& request) {
  const auto leads_to_it = [&](const std::string& input) {
    std::vector<std::string> errors;  // Reading the input reports them.
    return std::ranges::any_of(list_files(input, errors),
                               [&](const std::string& file) { return is_same_file(path, file); });
  };
  return may_hold_a_log(path) && (leads_to_it(request.baseline) ||
                                  std::ranges::any_of(request.inputs, leads_to_it, &Input::path));
}

}  // namespace

ExitCode run(const AnalyzeCommand& command) {
  const std::string path = command.output == "-" ? "" : command.output;
  if (is_one_of_the_logs(path, command.analysis.request)) {
    return fail({path + ": it is one of the logs, so the report is not written over it; "
                        "name a file outside the inputs"});
  }
  // Never freed: the process is about to end, and a large report takes long to take apart.
  static const Result<Analysis>& analysis = *new Result<Analysis>(analyse_aloud(command.analysis));
  if (!analysis) return fail(analysis.error());
  const Report& report = analysis->report;
  const github::Environment& environment = github::Environment::of_process();
  const Producer write = [&](const Sink& sink) {
    if (command.format == "json") {
      write_json(report, sink);
    } else if (command.format == "markdown") {
      sink(render_markdown(report, page_options(command.analysis)));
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

  Trouble trouble;
  trouble.check(write_report(path, write));
  if (command.writes_step_summary) trouble.check(append_step_summary(*analysis, command.analysis));
  if (command.writes_step_outputs)
    trouble.check(github::append_step_outputs(environment, render_step_outputs(report)));
  return trouble.or_else(report, command.analysis);
}

}  // namespace nearmiss
