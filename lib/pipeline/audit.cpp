#include "pipeline/audit.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "audit/audit.hpp"
#include "fix/rerun/breakage.hpp"
#include "fix/write/saving.hpp"
#include "pipeline/edits/command_run.hpp"
#include "support/lists.hpp"

namespace nearmiss {
namespace {

/// Every record calls its run "output", so a warning needs the file's name.
Evidence read_with_file_names(const std::vector<Input>& inputs, Analyser& analyser) {
  Evidence all;
  for (const Input& input : inputs) {
    Evidence one = analyser.read({input});
    for (Run& run : one.runs) run.source = input.path;
    move_to_end(all.runs, one.runs);
    move_to_end(all.errors, one.errors);
  }
  return all;
}

Result<CommandRun> finished(Result<CommandRun> run) {
  if (!run || run->end == CommandResult::End::by_itself) return run;
  return Error{run->end == CommandResult::End::timed_out
                   ? "the command was stopped; --time-limit allows more"
                   : "interrupted"};
}

std::vector<const Finding*> newly_red(const CommandRun& before, const CommandRun& after) {
  std::set<uint64_t> known;
  for (const Finding& finding : before.report.findings) known.insert(finding.facts.identity);
  std::vector<const Finding*> red;
  for (const Finding& finding : after.report.findings) {
    if (!known.contains(finding.facts.identity)) red.push_back(&finding);
  }
  return red;
}

bool is_as_green(const CommandRun& before, const CommandRun& after) {
  return newly_red(before, after).empty() && after.report.passed >= before.report.passed &&
         (after.status == 0 || before.status != 0);
}

/// False if that leaves nothing more to spare.
bool spare_what_broke(const CommandRun& before, const CommandRun& after,
                      const std::vector<fix::EditedFile>& files, AuditChoices& choices,
                      fix::Options& options, const Tell& tell) {
  const size_t spared = choices.spared.size() + options.untouchable.size();
  std::set<uint64_t> still_red;
  for (const Finding* finding : newly_red(before, after)) {
    const std::string test(without_its_case(finding->facts.failure->test));
    if (choices.spared.insert(test).second)
      tell(test + " fails with the edits, and keeps its tolerances");
    still_red.insert(finding->facts.identity);
  }
  if (choices.spared.size() + options.untouchable.size() > spared) return true;
  std::optional<fix::Breakage> breakage =
      fix::find_breakage(before.report, after.report, files, after.output);
  if (!breakage) breakage = fix::breakage_of(still_red, after.report, files);
  if (breakage) options.untouchable.insert(breakage->files.begin(), breakage->files.end());
  return choices.spared.size() + options.untouchable.size() > spared;
}

}  // namespace

Result<Auditor> Auditor::open(const AnalysisRequest& request) {
  Result<source::Checkout> checkout = source::Checkout::open(request.fix.root);
  if (!checkout) return checkout.error();
  Result<Analyser> analyser = Analyser::open(request, {});
  if (!analyser) return analyser.error();
  Audit audit = audit_records(read_with_file_names(request.inputs, *analyser), analyser->families(),
                              analyser->policy(), *checkout);
  if (audit.assertions.empty() && audit.evidence->errors.empty())
    return Error{
        "the inputs hold no recorded comparison; audit needs what `nearmiss record --noise` saves"};
  return Auditor(std::move(*analyser), std::move(audit));
}

Result<fix::Fixes> Auditor::plan(const AuditChoices& choices, const fix::Options& options) const {
  // A record that is missing may be that of the platform that needs most.
  if (!audit_.evidence->errors.empty())
    return Error{"nothing is edited, since a record could not be read whole"};
  Result<source::Checkout> checkout = source::Checkout::open(options.root);
  if (!checkout) return checkout.error();
  fix::Project project(std::move(*checkout));
  return edits_for_audit(project, audit_, choices, analyser_.families(), analyser_.policy(),
                         options);
}

Result<fix::Fixes> Auditor::write_and_confirm(AuditChoices choices, fix::Options options,
                                              const ShellCommand& command, const Tell& tell) {
  Result<fix::Fixes> fixes = plan(choices, options);
  if (!fixes || fixes->files.empty()) return fixes;
  tell("running the tests without the edits…");
  const Result<CommandRun> before = finished(run_and_judge(command, analyser_));
  if (!before) return before.error();
  if (before->report.passed == 0)
    return Error{"the command passes no test, so it can confirm no edit:" +
                 last_lines_of(before->output)};

  // Each round spares more tests or more files, so this ends.
  for (; fixes && !fixes->files.empty(); fixes = plan(choices, options)) {
    tell(fmt::format("running them with {}…", counted(fixes->edits.size(), "edit")));
    fix::OpenRound round(options.root, fixes->files, tell);
    const MaybeError not_written = round.write();
    const Result<CommandRun> after =
        not_written ? *not_written : finished(run_and_judge(command, analyser_));
    if (after && is_as_green(*before, *after)) return fixes;
    if (const std::vector<Error> errors = round.take_back(); !errors.empty()) return errors.front();
    if (!after) return after.error();
    if (!spare_what_broke(*before, *after, fixes->files, choices, options, tell))
      return Error{"the edits were taken back, since the tests do worse with them:" +
                   last_lines_of(after->output)};
  }
  return fixes;
}

}  // namespace nearmiss
