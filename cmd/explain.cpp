#include "analysis.hpp"
#include "diagnostics.hpp"
#include "output_guard.hpp"
#include "support/interruptions.hpp"

namespace nearmiss {

ExitCode run(const ExplainCommand& command) {
  const AnalysisRequest& request = command.report.analysis.request;
  if (const MaybeError refusal = refusal_to_replace(command.report)) return fail(*refusal);
  Result<Analyser> analyser = Analyser::open(request, {});
  if (!analyser) return fail(analyser.error());
  std::optional<Evidence> logs;
  if (!request.inputs.empty()) logs = analyser->read(request.inputs);
  // After a signal, the scratch copy is removed, and what was found is reported.
  const Interruptions put_off;
  Result<Evidence> evidence =
      explain_failures(command.request, std::move(logs), *analyser, report_note);
  if (!evidence) return fail(evidence.error());
  const Result<Analysis> analysis = analyser->judge_and_plan(std::move(*evidence));
  if (!analysis) return fail(analysis.error());
  tell_of_unread_inputs(analysis->report, command.report.analysis);
  return write_reports(*analysis, command.report);
}

}  // namespace nearmiss
