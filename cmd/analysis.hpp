#pragma once

#include "options.hpp"
#include "report/pages.hpp"
#include "support/output_file.hpp"
#include "support/result.hpp"

/// The part that all subcommands share: from options to a report, and from a report to an exit
/// code.
namespace nearmiss {

/// Shows progress, and says on standard error which inputs could not be read.
Result<Analysis> analyse_with_progress(const AnalysisOptions& options);
void tell_of_unread_inputs(const Report& report, const AnalysisOptions& options);

/// Writes the report in the format, and to the places, that the command asks for.
ExitCode write_reports(const Analysis& analysis, const AnalyzeCommand& command);

/// How a report becomes a page of this size that is safe to publish on GitHub.
MarkdownOptions page_options(const AnalysisOptions& options, const Report& report,
                             size_t most_bytes = SIZE_MAX);

MaybeError append_step_summary(const Analysis& analysis, const AnalysisOptions& options);

/// Writes to the file, or to standard output if the path is empty, with the token masked.
MaybeError write_report(const std::string& path, const Producer& produce);

ExitCode exit_code_for(const Report& report, const AnalysisOptions& options);

/// The errors of several writes, none of which stops the others.
class WriteErrors {
 public:
  void check(const MaybeError& error);
  ExitCode or_else(const Report& report, const AnalysisOptions& options) const;

 private:
  bool has_any_ = false;
};

/// Reports the error, for `return fail(...)`.
ExitCode fail(const Error& error);

}  // namespace nearmiss
