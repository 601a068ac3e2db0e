#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "analysis.hpp"
#include "diagnostics.hpp"
#include "fix/messages.hpp"
#include "fix/write/saving.hpp"
#include "fix_description.hpp"
#include "support/interruptions.hpp"
#include "support/output_file.hpp"

namespace nearmiss {
namespace {

void tell(const Report& report, const std::vector<fix::Edit>& edits,
          const std::vector<fix::DeclinedEdit>& declined_edits) {
  for (const std::string& warning : report.evidence->baseline.warnings) report_warning(warning);
  for (const fix::Edit& edit : edits) report_note(message_for(edit));
  for (const std::string& paragraph : messages_for(declined_edits)) report_warning(paragraph);
}

MaybeError print_description(const Report& report, const std::vector<fix::Edit>& edits,
                             const std::vector<fix::DeclinedEdit>& declined_edits) {
  return write_report(
      "", [&](const Sink& sink) { sink(describe_pull_request(report, edits, declined_edits)); });
}

ExitCode fix_once(const FixCommand& command) {
  const Result<Analysis> analysis = analyse_with_progress(command.analysis);
  if (!analysis) return fail(analysis.error());
  const fix::Options& options = command.analysis.request.fix;
  const fix::Fixes& fixes = analysis->fixes;
  std::vector<fix::Edit> edits = fixes.edits;

  WriteErrors write_errors;
  if (options.writes) {
    const Interruptions put_off;
    for (const fix::EditedFile& file : fixes.files) {
      const MaybeError error = fix::write_edit(options.root, file);
      write_errors.check(error);
      if (error)
        std::erase_if(edits, [&](const fix::Edit& it) { return it.statement.path == file.path; });
    }
  }
  if (command.format == "markdown") {
    write_errors.check(print_description(analysis->report, edits, fixes.declined_edits));
  } else if (!options.writes) {
    write_errors.check(write_stream(stdout, "standard output",
                                    [&](const Sink& sink) { sink(analysis->report.patch->diff); }));
  }
  tell(analysis->report, edits, fixes.declined_edits);
  std::string summary = fmt::format("{} {}, {} declined", counted(edits.size(), "edit"),
                                    options.writes             ? "written"
                                    : command.format == "diff" ? "in the patch"
                                                               : "described and not written",
                                    fixes.declined_edits.size());
  if (edits.size() < fixes.edits.size())
    summary += fmt::format(", {} that could not be written", fixes.edits.size() - edits.size());
  for (const RedGroup& group : what_stays_red(analysis->report))
    summary += fmt::format(", {} {}", counted(group.tests, "test"), group.why);
  report_note(summary);
  return write_errors.or_else(analysis->report, command.analysis);
}

std::string_view words_for(Ending ending) {
  switch (ending) {
    case Ending::green:
      return "the tests pass";
    case Ending::nothing_to_edit:
      return "nothing more can be edited";
    case Ending::most_rounds:
      return "that is the limit, which --max-rounds raises";
    case Ending::no_effect:
      return "the next round changed nothing in the output, and was taken back; does the command "
             "build and run the files below the root?";
    case Ending::broken:
      return "the next round was taken back";
    case Ending::fails_otherwise:
      return "no test fails, but the command does";
    case Ending::incomplete:
      return "no test fails, but the run was not seen to end well";
    case Ending::not_run:
      return "no test fails, but not all that were edited have run";
    case Ending::none_ran:
      return "no test fails, and none is known to have run";
    case Ending::error:
      return "stopped by the error above";
    case Ending::interrupted:
      break;
  }
  return "interrupted; edits that no run has confirmed were taken back";
}

void tell_what_is_red(const Report& report) {
  constexpr size_t kMostListed = 20;
  for (const auto& [why, tests, functions] : what_stays_red(report)) {
    std::string text = fmt::format("{} {}:", counted(tests, "test"), why);
    size_t unlisted = tests;
    for (const auto& [test, cases, reason] :
         std::span(functions).first(std::min(functions.size(), kMostListed))) {
      text += fmt::format("\n      {}{}: {}", test,
                          cases > 1 ? " and " + counted(cases - 1, "other case") : "", reason);
      unlisted -= cases;
    }
    if (unlisted > 0) text += fmt::format("\n      and {} more", unlisted);
    report_warning(text);
  }
}

ExitCode fix_in_rounds(const FixCommand& command) {
  const Interruptions put_off;
  const Result<Rerun> rerun = fix_and_rerun(command.analysis.request, command.rerun, report_note);
  if (!rerun) return fail(rerun.error());
  tell(rerun->report, rerun->edits, rerun->declined_edits);
  tell_what_is_red(rerun->report);
  if (rerun->statements_taken_back > 0)
    report_warning(
        counted(rerun->statements_taken_back, "earlier edit") +
        " taken back: against its first tolerance, the test no longer looks like rounding");
  for (const Error& error : rerun->errors) report_error(error.message);
  const size_t red = rerun->report.findings.size();
  report_note(fmt::format(
      "{} written in {}{}: {}", counted(rerun->edits.size(), "edit"),
      counted(rerun->rounds, "round"),
      red > 0 && rerun->ending != Ending::green ? ", " + counted(red, "test") + " still red" : "",
      words_for(rerun->ending)));
  WriteErrors write_errors;
  if (command.format == "markdown")
    write_errors.check(print_description(rerun->report, rerun->edits, rerun->declined_edits));
  return rerun->errors.empty() ? write_errors.or_else(rerun->report, command.analysis)
                               : ExitCode::trouble;
}

}  // namespace

ExitCode run(const FixCommand& command) {
  return command.rerun.command.text.empty() ? fix_once(command) : fix_in_rounds(command);
}

}  // namespace nearmiss
