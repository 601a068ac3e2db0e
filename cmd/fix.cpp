#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "analysis.hpp"
#include "diagnostics.hpp"
#include "fix/messages.hpp"
#include "fix/write/saving.hpp"
#include "report/reasons.hpp"
#include "support/interruptions.hpp"
#include "support/output_file.hpp"
#include "support/unicode.hpp"

namespace nearmiss {
namespace {

void tell(const Report& report, const std::vector<fix::Edit>& edits,
          const std::vector<fix::Leftover>& leftovers) {
  for (const std::string& warning : report.evidence->baseline.warnings) report_warning(warning);
  for (const fix::Edit& edit : edits) report_note(message_for(edit));
  for (const std::string& paragraph : messages_for(leftovers)) report_warning(paragraph);
}

/// The failures that have no advice, by why they have none.
std::map<std::string_view, std::vector<const Finding*>> unadvised_in(const Report& report) {
  std::map<std::string_view, std::vector<const Finding*>> groups;
  for (const Finding& finding : report.findings) {
    const Verdict verdict = finding.judgement().verdict;
    if (finding.suggestion() != nullptr || finding.facts.failure->flaky || finding.is_repeat)
      continue;
    const bool is_numeric = verdict <= Verdict::rounding;
    groups[verdict == Verdict::suspect ? "left red as a likely bug"
           : is_numeric                ? "with no tolerance to give"
                                       : "with no numeric failure in the log"]
        .push_back(&finding);
  }
  return groups;
}

ExitCode fix_once(const FixCommand& command) {
  const Result<Analysis> analysis = analyse_aloud(command.analysis);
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
  } else {
    write_errors.check(write_stream(stdout, "standard output",
                                    [&](const Sink& sink) { sink(analysis->report.patch->diff); }));
  }
  tell(analysis->report, edits, fixes.leftovers);
  std::string summary =
      fmt::format("{} {}, {} declined", counted(edits.size(), "edit"),
                  options.writes ? "written" : "in the patch", fixes.leftovers.size());
  if (edits.size() < fixes.edits.size())
    summary += fmt::format(", {} that could not be written", fixes.edits.size() - edits.size());
  for (const auto& [why, findings] : unadvised_in(analysis->report))
    summary += fmt::format(", {} {}", counted(findings.size(), "test"), why);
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

std::string why_unadvised(const Finding& finding) {
  constexpr size_t kLongestMessage = 120;
  if (finding.assessments.empty() && !finding.facts.failure->message.empty())
    return shorten(one_line(finding.facts.failure->message), kLongestMessage);
  // The reason for a verdict comes first, and that for giving no advice last.
  const std::vector<std::string> reasons = word_reasons(finding.judgement());
  return finding.judgement().verdict == Verdict::suspect ? reasons.front() : reasons.back();
}

/// The cases of each test function, in the order of the report.
std::vector<std::vector<const Finding*>> by_function(const std::vector<const Finding*>& findings) {
  std::vector<std::vector<const Finding*>> functions;
  std::map<uint64_t, size_t> places;
  for (const Finding* finding : findings) {
    const auto [place, is_new] = places.try_emplace(finding->facts.function, functions.size());
    if (is_new) functions.emplace_back();
    functions[place->second].push_back(finding);
  }
  return functions;
}

void tell_what_is_red(const Report& report) {
  constexpr size_t kMostListed = 20;
  for (const auto& [why, findings] : unadvised_in(report)) {
    std::string text = fmt::format("{} {}:", counted(findings.size(), "test"), why);
    const std::vector<std::vector<const Finding*>> functions = by_function(findings);
    size_t unlisted = findings.size();
    for (const auto& cases : std::span(functions).first(std::min(functions.size(), kMostListed))) {
      const Finding& telling = **std::ranges::min_element(
          cases, {}, [](const Finding* it) { return it->judgement().is_taken_over(); });
      const size_t others = cases.size() - 1;
      text += fmt::format("\n      {}{}: {}", telling.facts.failure->test,
                          others > 0 ? " and " + counted(others, "other case") : "",
                          why_unadvised(telling));
      unlisted -= cases.size();
    }
    if (unlisted > 0) text += fmt::format("\n      and {} more", unlisted);
    report_warning(text);
  }
}

ExitCode fix_in_rounds(const FixCommand& command) {
  const Interruptions put_off;
  const Result<Rerun> rerun = fix_and_rerun(command.analysis.request, command.rerun, report_note);
  if (!rerun) return fail(rerun.error());
  tell(rerun->report, rerun->edits, rerun->leftovers);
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
  return rerun->errors.empty() ? exit_code_for(rerun->report, command.analysis) : ExitCode::trouble;
}

}  // namespace

ExitCode run(const FixCommand& command) {
  return command.rerun.command.text.empty() ? fix_once(command) : fix_in_rounds(command);
}

}  // namespace nearmiss
