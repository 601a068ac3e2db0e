#include "analysis.hpp"
#include "diagnostics.hpp"
#include "report/json.hpp"
#include "report/markdown.hpp"
#include "report/text.hpp"

namespace nearmiss {

ExitCode run(const AnalyzeCommand& command) {
  const Result<Analysis> analysis = analyse(command.analysis);
  if (!analysis) return fail(analysis.error());
  const Report& report = analysis->report;
  const bool to_stdout = command.output.empty() || command.output == "-";
  const Producer write = [&](const Sink& sink) {
    if (command.format == "json") {
      write_json(report, sink);
    } else if (command.format == "markdown") {
      sink(render_markdown(report, {.patch = analysis->patch}));
    } else {
      sink(render_text(report, {to_stdout && wants_colour(stdout), command.lists_all}));
    }
  };
  const MaybeError error = to_stdout ? write_stream(stdout, "standard output", write)
                                     : replace_file(command.output, write);
  return error ? fail(*error) : exit_code_for(report, command.analysis);
}

}  // namespace nearmiss
