#include "own_flags.hpp"

#include "shared_flags.hpp"

namespace nearmiss {
namespace {

void add_format(CLI::App& app, std::string& format, const std::string& help) {
  app.add_option("-f,--format", format, help)
      ->type_name("FORMAT")
      ->check(CLI::IsMember(choices_for("--format", app)).description(""))
      ->transform([](const std::string& name) { return name == "md" ? "markdown" : name; });
}

void add_output_flags(CLI::App& app, AnalyzeCommand& command, const std::string& formats) {
  add_format(app, command.format, formats);
  app.add_option_function<std::string>(
         "-o,--output",
         [&command](const std::string& path) { command.output = path == "-" ? "" : path; },
         "Write the report to this file")
      ->type_name("FILE");
}

CLI::Option* add_rerun(CLI::App& app, ShellCommand& command, CLI::Option* write,
                       const std::string& help) {
  CLI::Option* rerun =
      app.add_option("--rerun", command.text, help)
          ->type_name("COMMAND")
          ->check([](const std::string& text) { return trim(text).empty() ? "is empty" : ""; })
          ->needs(write);
  app.add_option_function<unsigned>(
         "--time-limit",
         [&command](unsigned seconds) { command.time_limit = std::chrono::seconds(seconds); },
         "Stop a run of the command that takes longer [default: 3600]")
      ->type_name("SECONDS")
      ->check(CLI::Range(1, 10'000'000).description(""))
      ->needs(rerun);
  return rerun;
}

}  // namespace

void add_analyze_flags(CLI::App& app, AnalyzeCommand& command) {
  add_output_flags(app, command,
                   "text (the default), json, markdown, html, or github for annotations");
  app.add_flag("--all", command.lists_all,
               "In the text report, list every test and do not keep to one screen");
  app.add_flag("--step-summary", command.writes_step_summary,
               "In a workflow, also add the report to the step's summary");
  app.add_flag("--step-outputs", command.writes_step_outputs,
               "In a workflow, also set the counts as the step's outputs");
}

void add_comment_flags(CLI::App& app, CommentCommand& command) {
  add_id(app, "--pr", command.pull_request, "The pull request [default: the workflow's]")
      ->type_name("N");
  app.add_option("--key", command.key, "Keep a separate comment under this name")
      ->type_name("NAME")
      ->check(
          [](const std::string& key) { return key.size() > 200 ? "longer than 200 bytes" : ""; });
  app.add_option("--author", command.author, "The login of an app's token, such as name[bot]")
      ->type_name("LOGIN");
  app.add_flag("--dry-run", command.is_dry_run, "Print the comment and post nothing");
}

void add_audit_flags(CLI::App& app, AuditCommand& command) {
  AnalyzeCommand& report = command.report;
  AnalysisRequest& request = report.analysis.request;
  app.footer(
      "A RECORD is what `nearmiss record --noise` saves. Give one for each platform, all of the\n"
      "commit that is checked out: the worst decides. The exit status is that of analyze.");
  const auto add_inputs = [&request](const std::vector<std::string>& paths) {
    for (const std::string& path : paths) request.inputs.push_back({path});
  };
  app.add_option_function<std::vector<std::string>>("RECORD", add_inputs, "What to read")
      ->type_name("")
      ->required();
  add_output_flags(app, report, "text (the default), json, markdown, html, or diff for a patch");
  app.add_flag("--all", report.lists_all, "In the text, list every finding");
  add_list(app, "--fail-on", report.analysis.fail_on, "Exit with 1 if any of these is found");
  app.add_option("--config", request.config, "The project's policy [default: .nearmiss.toml]")
      ->type_name("FILE");
  request.fix.root = ".";
  app.add_option("--root", request.fix.root, "The checkout [default: .]")->type_name("DIR");
  CLI::Option* write = app.add_flag("--write", request.fix.writes,
                                    "Tighten the tolerances that are stated or cannot fail");
  app.add_flag("--defaults", command.choices.tightens_defaults,
               "Also tighten those that are left to a default");
  app.add_flag("--widen", command.choices.widens, "Also widen fragile ones to their noise");
  add_rerun(app, command.rerun, write,
            "Run this shell command, and take back edits that fail a test");
}

void add_fix_flags(CLI::App& app, FixCommand& command) {
  fix::Options& fix = command.analysis.request.fix;
  fix.root = ".";
  app.add_option("--root", fix.root, "The checkout to edit [default: .]")->type_name("DIR");
  CLI::Option* write =
      app.add_flag("--write", fix.writes, "Edit the files, where the default is to print a diff");
  add_format(app, command.format,
             "diff (the default), or markdown for a pull request's description");
  app.add_flag("--unclear", fix.includes_unclear, "Also apply tolerances whose verdict is unclear");
  app.add_flag("--shared", fix.edits_shared,
               "Edit a definition that other tests share, and list those");
  app.add_option("--when", fix.condition,
                 "Loosen only where this holds, as in 'DTYPE == torch.float32'")
      ->type_name("CONDITION")
      ->check([](const std::string& text) {
        return trim(text).empty() || contains(text, "\n") ? "must be one line of code" : "";
      });
  CLI::Option* rerun = add_rerun(app, command.rerun.command, write,
                                 "Run this shell command, edit, and repeat until the tests pass");
  app.add_option("--max-rounds", command.rerun.most_rounds, "Edit at most this often [default: 50]")
      ->type_name("N")
      ->check(CLI::Range(1, 1000).description(""))
      ->needs(rerun);
}

void add_record_flags(CLI::App& app, RecordCommand& command) {
  app.footer(
      "It passes the command's output through, and exits with its status. The record is an\n"
      "INPUT and a --baseline like any saved report.");
  app.add_option("COMMAND", command.request.command, "The tests' command, after --")->type_name("");
  app.add_option("-o,--output", command.output, "Write the record to this file")->type_name("FILE");
  app.add_flag("--noise", command.request.measures_noise,
               "Run the tests four more times, to measure how far rounding moves each error");
  app.add_flag("--keep-going", command.request.keeps_going,
               "Run failing tests again past their misses, to record their later assertions");
  app.add_option("--platform", command.request.label, "Name the platform")->type_name("LABEL");
  app.add_flag("--print-flag", command.prints_flag,
               "Print the compiler flag that adds the recorder to GoogleTest and Catch2 tests");
}

void check_record_flags(const RecordCommand& command) {
  if (command.prints_flag) return;
  if (command.output.empty() || command.output == "-")
    throw CLI::ValidationError("record needs --output FILE");
  if (command.request.command.empty())
    throw CLI::ValidationError("record needs a command, as in `-- pytest -v`");
}

void add_explain_flags(CLI::App& app, ExplainCommand& command) {
  app.footer(
      "The tests' command follows --, as in `nearmiss explain -- pytest -v`. It runs in a scratch "
      "copy\n"
      "of the checkout, with and without parts of the change. Given a red log as INPUT, it starts\n"
      "from that log's failures. The exit status is that of analyze.");
  app.get_option("INPUT")->description("A red log to start from");
  app.add_option("--base", command.request.base,
                 "Where the change starts [default: where it leaves the default branch]")
      ->type_name("REF");
  app.add_option_function<unsigned>(
         "--budget",
         [&command](unsigned seconds) { command.request.budget = std::chrono::seconds(seconds); },
         "Stop after this long, and report what is known [default: 1800]")
      ->type_name("SECONDS")
      ->check(CLI::Range(1, 10'000'000).description(""));
}

}  // namespace nearmiss
