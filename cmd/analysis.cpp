#include "analysis.hpp"

#include <algorithm>

#include "diagnostics.hpp"
#include "github/comment.hpp"
#include "github/step_files.hpp"
#include "links.hpp"
#include "pipeline/fail_on.hpp"

namespace nearmiss {

Result<Analysis> analyse_with_progress(const AnalysisOptions& options) {
  Progress progress;
  Result<Analysis> analysis =
      analyse(options.request, {[&](std::string_view bytes) { progress.add(bytes.size()); },
                                [&](size_t done, size_t all) { progress.count_jobs(done, all); }});
  if (analysis) tell_of_unread_inputs(analysis->report, options);
  return analysis;
}

void tell_of_unread_inputs(const Report& report, const AnalysisOptions& options) {
  if (options.is_report_on_screen) return;
  const Evidence& evidence = *report.evidence;
  for (const InputError& error : evidence.errors) report_error(error.message);
  for (const Run& run : evidence.runs) {
    if (!run.has_tests) report_warning(run.source + ": no test output was found");
  }
}

MarkdownOptions page_options(const AnalysisOptions& options, const Report& report,
                             size_t most_bytes) {
  return {most_bytes,
          [](std::string_view page) {
            return github::without_markers(
                github::without_token(page, github::Environment::of_process().token));
          },
          linker_for(options, *report.evidence), link_to_run};
}

MaybeError append_step_summary(const Analysis& analysis, const AnalysisOptions& options) {
  return github::append_step_summary(github::Environment::of_process(), [&](size_t room) {
    return render_page(analysis.report, page_options(options, analysis.report, room));
  });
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
  if (condition != options.fail_on.end()) {
    report_note("exit status 1, as --fail-on " + *condition + " holds");
    return ExitCode::condition_holds;
  }
  const auto is_recorded = [](const Run& run) {
    return std::ranges::any_of(
        run.recordings, [](const Recording& it) { return it.recorder != Recorder::messages; });
  };
  const auto by_records = std::ranges::find_if(options.fail_on, needs_two_records);
  if (by_records != options.fail_on.end() &&
      std::ranges::none_of(report.evidence->runs, is_recorded))
    return fail({"--fail-on " + *by_records +
                 " cannot be checked, as no input has recorded comparisons; give what `nearmiss "
                 "record` saves"});
  return ExitCode::complete;
}

ExitCode WriteErrors::or_else(const Report& report, const AnalysisOptions& options) const {
  return has_any_ ? ExitCode::trouble : exit_code_for(report, options);
}

void WriteErrors::check(const MaybeError& error) {
  if (error) report_error(error->message);
  has_any_ = has_any_ || error;
}

ExitCode fail(const Error& error) {
  report_error(error.message);
  return ExitCode::trouble;
}

}  // namespace nearmiss
