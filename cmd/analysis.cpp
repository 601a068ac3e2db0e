#include "analysis.hpp"

#include <algorithm>
#include <thread>

#include "config/config.hpp"
#include "diagnostics.hpp"
#include "fix/diff.hpp"
#include "github/run_address.hpp"
#include "pipeline/fail_on.hpp"
#include "sources.hpp"
#include "support/parallel.hpp"
#include "triage/across_runs.hpp"
#include "triage/triage.hpp"

namespace nearmiss {
namespace {

Result<Evidence> read_baseline(const AnalysisOptions& options, const Families& families) {
  Evidence baseline = read_sources({{options.baseline}}, families, options);
  // A saved report also carries the errors of the run that made it; those are history.
  for (const std::string& error : baseline.errors) {
    if (github::is_url(options.baseline) || error.starts_with(options.baseline))
      return Error{"baseline " + error};
  }
  const auto is_stray = [&](const Run& run) {
    return !run.has_tests && run.source == options.baseline;
  };
  if (std::ranges::any_of(baseline.runs, is_stray)) {
    return Error{"baseline " + options.baseline + ": neither a JSON report nor a log with tests"};
  }
  return baseline;
}

void tell_of_inputs(const Evidence& evidence) {
  for (const std::string& error : evidence.errors) report_error(error);
  for (const Run& run : evidence.runs) {
    if (!run.has_tests) report_warning(run.source + ": no test output was found");
  }
}

}  // namespace

Result<Analysis> analyse(const AnalysisOptions& options) {
  set_core_limit(options.jobs > 0 ? options.jobs
                                  : std::max(1U, std::thread::hardware_concurrency()));
  Result<Config> config = load_config(options.config);
  if (!config) return config.error();
  const Policy& policy = config->policy;
  Analysis analysis{Families(std::move(config->families))};
  const Families& families = analysis.families;
  Result<Evidence> baseline =
      options.baseline.empty() ? Evidence{} : read_baseline(options, families);
  if (!baseline) return baseline.error();

  Report& report = analysis.report;
  report =
      triage(read_sources(options.inputs, families, options), families, policy, options.group_by);
  if (!options.baseline.empty())
    compare_with_baseline(report, triage(std::move(*baseline), families, policy), policy);
  if (!options.is_report_on_screen) tell_of_inputs(*report.evidence);
  if (options.root.empty()) return analysis;
  const Result<Fixes> fixes = plan_fixes(report, families, {options.root});
  if (!fixes) return fixes.error();
  analysis.patch = unified_diff(fixes->files);
  return analysis;
}

MaybeError write_report(const std::string& path, const Producer& produce) {
  const std::string& token = github::Environment::of_process().token;
  const Producer masked = [&](const Sink& sink) {
    if (token.empty()) return produce(sink);
    produce([&](std::string_view piece) { sink(github::without_token(piece, token)); });
  };
  return path.empty() ? write_stream(stdout, "standard output", masked)
                      : replace_file(path, masked);
}

ExitCode exit_code_for(const Report& report, const AnalysisOptions& options) {
  if (!report.evidence->errors.empty()) return ExitCode::trouble;
  const auto holds = [&](const std::string& condition) {
    return condition_holds(condition, report);
  };
  const auto condition = std::ranges::find_if(options.fail_on, holds);
  if (condition == options.fail_on.end()) return ExitCode::complete;
  report_note("exit status 1, as --fail-on " + *condition + " holds");
  return ExitCode::condition_holds;
}

ExitCode Trouble::or_else(const Report& report, const AnalysisOptions& options) const {
  return has_any_ ? ExitCode::trouble : exit_code_for(report, options);
}

void Trouble::check(const MaybeError& error) {
  if (error) report_error(error->message);
  has_any_ = has_any_ || error;
}

ExitCode fail(const Error& error) {
  report_error(error.message);
  return ExitCode::trouble;
}

}  // namespace nearmiss
