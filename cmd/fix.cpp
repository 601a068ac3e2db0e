#include <fmt/core.h>

#include "analysis.hpp"
#include "diagnostics.hpp"
#include "support/output_file.hpp"

namespace nearmiss {
namespace {

void tell(const Fixes& fixes, const Report& report, bool written) {
  size_t edits = 0;
  for (const FixOutcome& outcome : fixes.outcomes) {
    const std::string subject =
        fmt::format("{} ({})", outcome.place, counted(outcome.tests, "test"));
    if (!outcome.refusal.empty()) {
      report_warning(fmt::format("{} is not edited: {}\n    by hand: {}", subject, outcome.refusal,
                                 outcome.change));
      continue;
    }
    ++edits;
    report_note(fmt::format("{}: {}{}{}", subject, outcome.change,
                            outcome.remarks.empty() ? "" : "; ", join(outcome.remarks, "; ")));
  }
  std::string summary =
      fmt::format("{} {}, {} declined", counted(edits, "edit"),
                  written ? "written" : "in the patch", fixes.outcomes.size() - edits);
  size_t suspects = 0;
  size_t unadvised = 0;
  for (const Finding& finding : report.findings) {
    const Verdict verdict = finding.judgement().verdict;
    if (verdict == Verdict::suspect) ++suspects;
    if (verdict == Verdict::rounding && finding.suggestion() == nullptr) ++unadvised;
  }
  if (suspects > 0) summary += ", " + counted(suspects, "test") + " left red as a likely bug";
  if (unadvised > 0)
    summary += ", " + counted(unadvised, "test") + " with no tolerance (the report says why)";
  report_note(summary);
}

}  // namespace

ExitCode run(const FixCommand& command) {
  const Result<Analysis> analysis = analyse_aloud(command.analysis);
  if (!analysis) return fail(analysis.error());

  Trouble trouble;
  if (command.writes) {
    for (const EditedFile& file : analysis->fixes.files) {
      trouble.check(replace_file(command.analysis.request.fix.root + "/" + file.path,
                                 [&](const Sink& sink) { sink(file.after); }));
    }
  } else {
    trouble.check(
        write_stream(stdout, "standard output", [&](const Sink& sink) { sink(analysis->patch); }));
  }
  tell(analysis->fixes, analysis->report, command.writes);
  return trouble.or_else(analysis->report, command.analysis);
}

}  // namespace nearmiss
