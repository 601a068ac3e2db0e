// Parses the arguments into one subcommand and its options.

#include <algorithm>
#include <filesystem>

#include <CLI/CLI.hpp>
#include <unistd.h>

#include "analysis.hpp"
#include "completions.hpp"
#include "diagnostics.hpp"
#include "man_page.hpp"
#include "mistyped_flag.hpp"
#include "options.hpp"
#include "own_flags.hpp"
#include "shared_flags.hpp"

namespace nearmiss {
namespace {

constexpr const char* kDescription =
    "Reads CI logs and tells rounding from bugs. For rounding, it gives the tolerance to write.";

/// Whether an input that does not exist is more likely a command that is mistyped or misplaced.
bool resembles_a_command(const std::string& input) {
  std::error_code missing;
  return std::ranges::all_of(input, is_lower) && !std::filesystem::exists(input, missing);
}

/// CLI11 would take the command's words for further inputs.
std::vector<std::string> take_command_of_explain(std::vector<std::string>& arguments) {
  const auto mark = std::ranges::find(arguments, "--");
  if (arguments.empty() || arguments.front() != "explain") return {};
  const auto asks_for_help = [](const std::string& word) {
    return is_one_of(word, {"-h", "--help"});
  };
  if (std::any_of(arguments.begin(), mark, asks_for_help)) return {};
  if (arguments.end() - mark < 2)
    throw CLI::ValidationError("explain needs a command after --, as in `-- pytest -v`");
  std::vector<std::string> words(mark + 1, arguments.end());
  arguments.erase(mark, arguments.end());
  return words;
}

bool is_report_on_screen(const AnalyzeCommand& command) {
  return command.format == "text" && command.output.empty() && isatty(STDOUT_FILENO) != 0 &&
         isatty(STDERR_FILENO) != 0;
}

std::string operands_of(std::string_view command) {
  if (command == "record") return "-o FILE -- COMMAND...";
  if (command == "explain") return "[INPUT...] -- COMMAND...";
  return command == "audit" ? "RECORD..." : "[INPUT...]";
}

Manual manual_of(const CLI::App& app) {
  Manual manual{NEARMISS_VERSION, std::string(kDescription) + "\n\n" + kFooter};
  for (const CLI::App* command : app.get_subcommands({})) {
    ManualCommand& section = manual.commands.emplace_back();
    section = {command->get_name(), command->get_description(), operands_of(command->get_name())};
    for (const CLI::Option* option : command->get_options()) {
      const std::string joined = option->get_name(true, true);
      const std::vector<std::string_view> names = split(joined, ",");
      section.options.push_back({{names.begin(), names.end()},
                                 option->get_expected_max() == 0 ? "" : option->get_type_name(),
                                 option->get_description(),
                                 choices_for(names.back(), *command)});
    }
  }
  return manual;
}

/// A mistyped flag may show as another error, such as a missing input.
std::string explain_usage(const CLI::App& app, const CLI::Error& error) {
  for (const CLI::App* command : app.get_subcommands()) {
    for (const std::string& word : command->remaining()) {
      if (word.starts_with('-') && word != "--")
        return describe_unknown_flag(manual_of(app), command->get_name(), word);
    }
  }
  return error.what();
}

/// `nearmiss LOG` means `nearmiss analyze LOG`. True if that is what the arguments were.
bool supply_subcommand(const CLI::App& app, std::vector<std::string>& arguments) {
  const std::string first = arguments.empty() ? "" : arguments.front();
  if (first.empty() && isatty(STDIN_FILENO) != 0) arguments.emplace_back("--help");
  if (first == "help" && resembles_a_command(first)) {
    arguments.erase(arguments.begin());
    arguments.emplace_back("--help");
    return false;
  }
  const auto is_named = [&](const CLI::App* command) { return command->check_name(first); };
  if (app.get_subcommands(is_named).empty() &&
      (arguments.empty() || !is_one_of(arguments.front(), {"-h", "--help", "--version"}))) {
    arguments.insert(arguments.begin(), "analyze");
    return true;
  }
  return false;
}

}  // namespace

Command parse_command_line(std::vector<std::string> arguments) {
  CLI::App app(kDescription, "nearmiss");
  app.set_version_flag("--version", "nearmiss " NEARMISS_VERSION);
  app.footer(kFooter)->require_subcommand(1);
  app.get_formatter()->column_width(26);

  AnalyzeCommand analyze;
  CLI::App& analyze_app =
      *app.add_subcommand("analyze", "Report the failures in logs (the default)");
  add_analyze_flags(analyze_app, analyze);
  AnalysisFlags analyze_flags(analyze_app, analyze.analysis);
  analyze_flags.add_report_flags();

  CommentCommand comment;
  CLI::App& comment_app =
      *app.add_subcommand("comment", "Create or update the one comment on a pull request");
  add_comment_flags(comment_app, comment);
  AnalysisFlags comment_flags(comment_app, comment.analysis);
  comment_flags.add_report_flags();

  FixCommand fix;
  CLI::App& fix_app = *app.add_subcommand(
      "fix", "Print a diff that applies the suggested tolerances, or edit the tests");
  add_fix_flags(fix_app, fix);
  AnalysisFlags fix_flags(fix_app, fix.analysis);
  fix_flags.add_fail_on();

  RecordCommand record;
  CLI::App& record_app = *app.add_subcommand(
      "record", "Run the tests, and save every comparison's error and tolerance");
  add_record_flags(record_app, record);

  ExplainCommand explain;
  CLI::App& explain_app = *app.add_subcommand(
      "explain", "Run the tests with and without a change, and name the lines that break them");
  add_analyze_flags(explain_app, explain.report);
  AnalysisFlags explain_flags(explain_app, explain.report.analysis);
  explain_flags.add_report_flags();
  add_explain_flags(explain_app, explain);

  AuditCommand audit;
  CLI::App& audit_app = *app.add_subcommand(
      "audit", "Find the tolerances that cannot fail, are too loose, or are too tight");
  add_audit_flags(audit_app, audit);

  // The build runs these to make the files that it installs.
  std::optional<std::string> generated;
  if (arguments == std::vector<std::string>{"--man-page"})
    generated = render_man_page(manual_of(app));
  if (arguments.size() == 2 && arguments.front() == "--completions") {
    generated = render_completions(manual_of(app), arguments.back());
    if (!generated) return fail({"--completions takes bash, zsh or fish"});
  }
  if (generated) {
    const MaybeError error = write_report("", [&](const Sink& sink) { sink(*generated); });
    return error ? fail(*error) : ExitCode::complete;
  }

  try {
    const bool is_implied = supply_subcommand(app, arguments);
    explain.request.command = take_command_of_explain(arguments);
    std::ranges::reverse(arguments);
    app.parse(arguments);
    if (comment_app.parsed()) {
      comment_flags.complete();
      return comment;
    }
    if (audit_app.parsed()) return audit;
    if (record_app.parsed()) {
      check_record_flags(record);
      return record;
    }
    if (explain_app.parsed()) {
      explain_flags.complete(false);
      explain.report.analysis.is_report_on_screen = is_report_on_screen(explain.report);
      return explain;
    }
    if (fix_app.parsed()) {
      fix_flags.complete(fix.rerun.command.text.empty());
      if (fix.analysis.request.fix.root.empty()) throw CLI::ValidationError("--root is empty");
      return fix;
    }
    analyze_flags.complete();
    if (const std::string path = analyze_flags.first_path();
        is_implied && resembles_a_command(path))
      report_note("'" + path +
                  "' is taken for a file; a command stands first, and is analyze, comment, fix, "
                  "record, explain or audit");
    analyze.analysis.is_report_on_screen = is_report_on_screen(analyze);
    return analyze;
  } catch (const CLI::Success& request) {
    app.exit(request);
    return ExitCode::complete;
  } catch (const CLI::Error& error) {
    report_error(explain_usage(app, error) + " (see --help)");
    return ExitCode::trouble;
  }
}

}  // namespace nearmiss
