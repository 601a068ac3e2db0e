#include "pipeline/audit.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "analysis.hpp"
#include "diagnostics.hpp"
#include "fix/messages.hpp"
#include "fix/write/diff.hpp"
#include "fix/write/saving.hpp"
#include "output_guard.hpp"
#include "report/audit.hpp"
#include "support/interruptions.hpp"
#include "support/lists.hpp"

namespace nearmiss {
namespace {

MaybeError write_audit(const Audit& audit, const AnalyzeCommand& command) {
  return write_report(command.output, [&](const Sink& sink) {
    if (command.format == "json") {
      write_audit_json(audit, sink);
    } else if (command.format == "html") {
      write_audit_html(audit, sink);
    } else if (command.format == "markdown") {
      sink(render_audit_markdown(audit));
    } else {
      sink(render_audit_text(audit,
                             {command.output.empty() && wants_colour(stdout), command.lists_all}));
    }
  });
}

MaybeError edit_by_audit(Auditor& auditor, const AuditCommand& command) {
  const fix::Options& options = command.report.analysis.request.fix;
  const bool reruns = !command.rerun.text.empty();
  const Interruptions put_off;
  const Result<fix::Fixes> fixes =
      reruns ? auditor.write_and_confirm(command.choices, options, command.rerun, report_note)
             : auditor.plan(command.choices, options);
  if (!fixes) return fixes.error();
  for (const fix::EditedFile& file : fixes->files) {
    if (MaybeError error =
            options.writes && !reruns ? fix::write_edit(options.root, file) : std::nullopt)
      return error;
  }
  for (const fix::Edit& edit : fixes->edits) report_note(message_for(edit));
  for (const std::string& paragraph : messages_for(fixes->declined_edits))
    report_warning(paragraph);
  report_note(fmt::format("{} {}, {} declined", counted(fixes->edits.size(), "edit"),
                          reruns           ? "written and confirmed"
                          : options.writes ? "written"
                                           : "in the patch",
                          fixes->declined_edits.size()));
  if (command.report.format != "diff") return std::nullopt;
  return write_report(command.report.output,
                      [&](const Sink& sink) { sink(unified_diff(fixes->files)); });
}

}  // namespace

ExitCode run(const AuditCommand& command) {
  const AnalyzeCommand& report = command.report;
  if (const MaybeError refusal = refusal_to_replace_with_an_audit(report)) return fail(*refusal);
  Result<Auditor> auditor = Auditor::open(report.analysis.request);
  if (!auditor) return fail(auditor.error());
  const Audit& audit = auditor->audit();
  for (const InputError& error : audit.evidence->errors) report_error(error.message);

  const bool edits = report.format == "diff" || report.analysis.request.fix.writes;
  for (const std::string& warning : edits ? audit.warnings : std::vector<std::string>{})
    report_warning(warning);
  MaybeError error = edits ? edit_by_audit(*auditor, command) : std::nullopt;
  // The list of edits takes the place of the screen.
  if (!error && report.format != "diff" &&
      !(edits && report.format == "text" && report.output.empty()))
    error = write_audit(audit, report);
  if (error) return fail(*error);
  if (!audit.evidence->errors.empty()) return ExitCode::trouble;
  for (const size_t number : audit.findings) {
    const std::string_view flaw = name_of(audit.assertions[number].flaw.value_or(Flaw::loose));
    if (!has_item(report.analysis.fail_on, flaw)) continue;
    report_note(fmt::format("exit status 1, as --fail-on {} holds", flaw));
    return ExitCode::condition_holds;
  }
  return ExitCode::complete;
}

}  // namespace nearmiss
