#include "shared_flags.hpp"

#include <algorithm>

#include <unistd.h>

#include "diagnostics.hpp"
#include "github/run_address.hpp"
#include "numeric/dtype_names.hpp"
#include "pipeline/fail_on.hpp"
#include "support/lists.hpp"

namespace nearmiss {
namespace {

/// `not_numeric` and `not-numeric` are the same word.
std::string without_joints(std::string word) {
  std::erase_if(word, [](char c) { return c == '-' || c == '_'; });
  return word;
}

}  // namespace

CLI::Option* add_id(CLI::App& command, const std::string& name, uint64_t& id,
                    const std::string& help) {
  const auto assign = [name, &id](const std::string& text) {
    id = parse_count(text).value_or(0);
    if (id == 0) throw CLI::ValidationError(name, "'" + text + "' is not a positive whole number");
  };
  return command.add_option_function<std::string>(name, assign, help);
}

std::vector<std::string> choices_for(std::string_view option, const CLI::App& command) {
  const bool is_audit = command.get_name() == "audit";
  if (option == "--fail-on" && is_audit)
    return {EnumNames<Flaw>::kAll.begin(), EnumNames<Flaw>::kAll.end()};
  if (option == "--format" && command.get_name() == "fix") return {"diff", "markdown"};
  if (option == "--format")
    return {"text", "json", "markdown", is_audit ? "diff" : "github", "html"};
  if (option == "--dtype") return {"f64", "f32", "f16", "bf16", "f8"};
  if (option == "--group-by")
    return {EnumNames<GroupKey>::kAll.begin(), EnumNames<GroupKey>::kAll.end()};
  return option == "--fail-on" ? fail_conditions() : std::vector<std::string>{};
}

void add_list(CLI::App& command, const std::string& name, std::vector<std::string>& values,
              const std::string& help) {
  const std::vector<std::string> choices = choices_for(name, command);
  command.add_option(name, values, help + ":\n" + join(choices, ", "))
      ->type_name("A,B")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->transform(CLI::IsMember(choices, without_joints).description(""));
}

AnalysisFlags::AnalysisFlags(CLI::App& command, AnalysisOptions& options)
    : command_(command), options_(options) {
  options.request.client.on_note = report_note;
  command.footer(kFooter);
  inputs_option_ =
      command.add_option("INPUT", paths_, "What to read [default: standard input]")->type_name("");
  labels_option_ =
      command
          .add_option("--platform", labels_,
                      "Name the inputs' platform; if repeated, each names those after it")
          ->type_name("LABEL")
          ->allow_extra_args(false);
  command.add_flag("--tee", shows_input_, "Copy standard input to standard error as it comes");
  add_dtype();
  command.add_flag("--only-platform-changed", options.request.only_platform_changed,
                   "This code passed on another machine or toolchain, so a near miss is rounding");
  command
      .add_option("--config", options.request.config,
                  "The project's policy [default: .nearmiss.toml]")
      ->type_name("FILE");
  if (!makes_its_own_baseline()) add_baseline_flags();
  command.add_option("-j,--jobs", options.request.jobs, "Use this many cores [default: all]")
      ->type_name("N")
      ->check(CLI::Range(1, 256).description(""));
  add_github_flags();
}

void AnalysisFlags::add_report_flags() {
  add_list(command_, "--group-by", group_by_, "Group by these, and not by cause or edit");
  add_fail_on();
  command_
      .add_option("--root", options_.request.fix.root,
                  "The checkout, for a patch in the report and for annotations' paths")
      ->type_name("DIR");
}

void AnalysisFlags::add_fail_on() {
  add_list(command_, "--fail-on", options_.fail_on, "Exit with 1 if any of these is found");
}

void AnalysisFlags::complete(bool needs_input) {
  if (run_ == 0 && !options_.repository.empty() && command_.get_name() != "comment" &&
      !options_.request.baseline_branch.is_wanted())
    throw CLI::ValidationError("--repo needs --run");
  assign_labels();
  if (options_.request.inputs.empty() && needs_input) {
    if (isatty(STDIN_FILENO) != 0)
      throw CLI::ValidationError("no input: name a log, or pipe one in");
    options_.request.inputs.push_back({"-", labels_.empty() ? "" : labels_.back()});
  }
  std::vector<Input>& inputs = options_.request.inputs;
  if (const auto piped = std::ranges::find(inputs, "-", &Input::path); piped != inputs.end()) {
    if (shows_input_) piped->echo = show_input;
  } else if (shows_input_) {
    throw CLI::ValidationError("--tee needs standard input as an INPUT");
  }
  for (const std::string& key : group_by_)
    options_.request.group_by.push_back(from_name<GroupKey>(key).value_or(GroupKey::op));
  if (!makes_its_own_baseline()) complete_baseline();
}

void AnalysisFlags::add_dtype() {
  const auto check = [this](const std::string& name) {
    return dtype_named(name)
               ? ""
               : "'" + name + "' is none of " + join(choices_for("--dtype", command_), ", ");
  };
  dtypes_option_ =
      command_
          .add_option("--dtype", dtypes_,
                      "What the inputs compute in, whatever their tests' names say; if repeated, "
                      "each is for those after it")
          ->type_name("DTYPE")
          ->allow_extra_args(false)
          ->check(check);
}

void AnalysisFlags::add_baseline_flags() {
  BranchRequest& branch = options_.request.baseline_branch;
  CLI::Option* file = command_
                          .add_option("--baseline", options_.request.baseline,
                                      "An earlier run's report or log. A test that passed there "
                                      "is less readily called rounding")
                          ->type_name("REPORT");
  CLI::Option* named =
      command_
          .add_option("--baseline-branch", branch.name,
                      "Take this branch's run of the same workflow as the baseline")
          ->type_name("NAME")
          ->check([](const std::string& name) { return trim(name).empty() ? "is empty" : ""; })
          ->excludes(file);
  command_
      .add_flag("--auto-baseline", branch.is_automatic,
                "In a pull request or a merge queue, do so with its base branch, if the token "
                "allows it")
      ->excludes(file)
      ->excludes(named);
  command_
      .add_option("--baseline-artifact", branch.artifact,
                  "Take the branch's record from its artifact of this name, and not its logs")
      ->type_name("NAME");
}

void AnalysisFlags::complete_baseline() {
  AnalysisRequest& request = options_.request;
  BranchRequest& branch = request.baseline_branch;
  if (request.baseline == "-" && has_item(request.inputs, "-", &Input::path))
    throw CLI::ValidationError("standard input cannot be both an input and the baseline");
  branch.repository = options_.repository;
  branch.is_needed = has_item(options_.fail_on, "new");
  if (branch.name.starts_with("refs/heads/"))
    branch.name = std::string(after(branch.name, "heads/"));
  if (branch.is_needed && request.baseline.empty() && !branch.is_wanted())
    throw CLI::ValidationError("--fail-on new needs --baseline or --baseline-branch");
  if (!branch.is_wanted() && !branch.artifact.empty())
    throw CLI::ValidationError("--baseline-artifact needs --baseline-branch or --auto-baseline");
  const auto by_records = std::ranges::find_if(options_.fail_on, needs_two_records);
  if (request.baseline.empty() && branch.artifact.empty() && by_records != options_.fail_on.end())
    throw CLI::ValidationError("--fail-on " + *by_records +
                               " needs a record as --baseline or --baseline-artifact");
  if (!branch.name.empty() && github::Environment::of_process().run_id.empty() &&
      std::ranges::none_of(request.inputs, github::is_url, &Input::path)) {
    throw CLI::ValidationError(
        "--baseline-branch needs a run to take the workflow from: give --run or a run's URL, or "
        "set GITHUB_RUN_ID");
  }
}

void AnalysisFlags::add_github_flags() {
  command_.add_option("--repo", options_.repository, "The repository [default: the workflow's]")
      ->type_name("OWNER/NAME");
  run_option_ =
      add_id(command_, "--run", run_, "Read the logs of this GitHub Actions run")->type_name("ID");
  command_
      .add_option("--timeout", options_.request.client.timeout_seconds,
                  "Give up on a server that is silent for this long [default: 30]")
      ->type_name("SECONDS")
      ->check(CLI::Range(1, 3600).description(""));
  command_
      .add_option("--retries", options_.request.client.retries,
                  "Repeat a request that fails at most this often [default: 3]")
      ->type_name("N")
      ->check(CLI::Range(0, 10).description(""));
}

std::string AnalysisFlags::run_url() const {
  const github::Environment& environment = github::Environment::of_process();
  const auto repository = github::choose_repository(options_.repository, environment);
  if (!repository) throw CLI::ValidationError(repository.error().message);
  return github::url_of_run(*repository, run_, environment);
}

void AnalysisFlags::assign_labels() {
  std::string label = labels_.size() == 1 ? labels_.front() : "";
  std::optional<Dtype> dtype;
  if (dtypes_.size() == 1) dtype = options_.request.dtype = dtype_named(dtypes_.front());
  size_t next_label = 0;
  size_t next_dtype = 0;
  size_t next_path = 0;
  const CLI::Option* without_input = nullptr;
  for (const CLI::Option* option : command_.parse_order()) {
    if (option == labels_option_) label = labels_.at(next_label++);
    if (option == dtypes_option_) dtype = dtype_named(dtypes_.at(next_dtype++));
    if (option == inputs_option_)
      options_.request.inputs.push_back({paths_.at(next_path++), label, dtype});
    if (option == run_option_) options_.request.inputs.push_back({run_url(), label, dtype});
    if (option == inputs_option_ || option == run_option_) without_input = nullptr;
    if ((option == labels_option_ || option == dtypes_option_) && option->count() > 1)
      without_input = option;
  }
  // Each log would otherwise get the label that was meant for the one before it.
  if (without_input != nullptr && !options_.request.inputs.empty())
    throw CLI::ValidationError("the last " + without_input->get_name() +
                               " has no input after it; put each one before its inputs");
}

}  // namespace nearmiss
