#include "man_page.hpp"

#include <fmt/format.h>

#include "support/text.hpp"

namespace nearmiss {
namespace {

/// One line of text in which nothing is a request, and a dash stays one that can be pasted.
std::string roff_line(std::string_view text) {
  const std::string plain = replace_all(replace_all(one_line(text), "\\", "\\e"), "`", "");
  return "\\&" + replace_all(plain, "-", "\\-") + "\n";
}

std::string roff_list(const std::vector<ManualEntry>& entries) {
  std::string list;
  for (const ManualEntry& entry : entries)
    list += ".TP\n.B " + roff_line(entry.term) + roff_line(entry.text);
  return list;
}

std::vector<ManualEntry> environment_entries() {
  return {
      {"GH_TOKEN, GITHUB_TOKEN", "The token for GitHub's API; the first that is set."},
      {"GITHUB_API_URL",
       "The API's address, and the only one to which the token is sent. For GitHub Enterprise "
       "Server, https://HOST/api/v3."},
      {"GITHUB_REPOSITORY, GITHUB_EVENT_PATH, GITHUB_REF",
       "In a workflow, these stand in for --repo and --pr."},
      {"GITHUB_RUN_ID, GITHUB_BASE_REF, GITHUB_JOB, RUNNER_OS, RUNNER_ARCH",
       "In a workflow, these say which run and job are the baseline."},
      {"GITHUB_WORKSPACE",
       "The checkout in which annotations' paths are looked up, without --root."},
      {"GITHUB_SHA", "In a workflow, the commit that a Markdown report links lines to."},
      {"GITHUB_STEP_SUMMARY, GITHUB_OUTPUT", "The files of --step-summary and --step-outputs."},
      {"CURL_CA_BUNDLE, SSL_CERT_FILE", "The certificate authorities to trust."},
      {"NO_COLOR", "Turns colour off."},
  };
}

}  // namespace

std::string render_man_page(const Manual& manual) {
  std::string page = fmt::format(
      ".TH NEARMISS 1 \"\" \"nearmiss {}\" \"User Commands\"\n.nh\n.ad l\n"
      ".SH NAME\nnearmiss \\- tell rounding failures from bugs in CI logs\n.SH SYNOPSIS\n",
      manual.version);
  for (const ManualCommand& command : manual.commands)
    page += fmt::format(".B nearmiss {}\n{}.br\n", command.name,
                        roff_line("[OPTION...] " + command.operands));
  page += ".B nearmiss \\-\\-completions\nbash|zsh|fish\n.br\n";
  page += ".B nearmiss \\-\\-version\n.SH DESCRIPTION\n";
  for (const std::string_view paragraph : split(manual.description, "\n\n"))
    page += roff_line(paragraph) + ".PP\n";
  page.resize(page.size() - std::string_view(".PP\n").size());
  page += ".SH COMMANDS\n";
  for (const ManualCommand& command : manual.commands) {
    std::vector<ManualEntry> options;
    options.reserve(command.options.size());
    for (const ManualOption& option : command.options)
      options.push_back({join(option.names, ", ") + " " + option.value, option.text});
    page +=
        ".SS " + command.name + "\n" + roff_line(command.description + ".") + roff_list(options);
  }
  return page + ".SH ENVIRONMENT\n" + roff_list(environment_entries()) + ".SH FILES\n" +
         roff_list({{".nearmiss.toml", "The project's policy, unless --config names another."}});
}

}  // namespace nearmiss
