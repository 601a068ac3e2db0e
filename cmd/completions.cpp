#include "completions.hpp"

#include <fmt/format.h>

#include "support/text.hpp"

namespace nearmiss {
namespace {

bool takes_a_file(const ManualOption& option) {
  return is_one_of(option.value, {"FILE", "REPORT"});
}

bool takes_a_list(const ManualOption& option) {
  return contains(option.value, ",");
}

/// The first sentence of the help, without its default.
std::string_view gist_of(std::string_view text) {
  return before(before(before(text, ":\n"), " [default"), ". ");
}

/// Between single quotes, in a way that all three shells read alike.
std::string in_quotes(std::string_view text) {
  return "'" + replace_all(text, "'", R"('"'"')") + "'";
}

std::string command_names(const Manual& manual) {
  std::vector<std::string> names;
  names.reserve(manual.commands.size());
  for (const ManualCommand& command : manual.commands) names.push_back(command.name);
  return join(names, " ");
}

std::string bash_case(const ManualCommand& command, std::string_view pattern) {
  std::vector<std::string> flags;
  std::string values;
  for (const ManualOption& option : command.options) {
    if (!option.is_named()) continue;
    flags.insert(flags.end(), option.names.begin(), option.names.end());
    if (option.value.empty()) continue;
    std::string action = option.value == "DIR"  ? "kind=-d"
                         : takes_a_file(option) ? "kind=-f"
                                                : "kind=";
    if (!option.choices.empty()) action = "kind= words=" + in_quotes(join(option.choices, " "));
    values += fmt::format("    {}) {} ;;\n", join(option.names, " | "), action);
  }
  return fmt::format(
      "  {})\n    case $previous in\n{}    *) [[ $word != -* ]] || kind= words={} ;;\n    esac\n   "
      " ;;\n",
      pattern, values, in_quotes(join(flags, " ")));
}

std::string for_bash(const Manual& manual) {
  std::string cases;
  // The first command is the one that may be left out.
  for (size_t i = manual.commands.size(); i-- > 0;)
    cases += bash_case(manual.commands[i], i == 0 ? "*" : manual.commands[i].name);
  return fmt::format(R"bash(_nearmiss() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}} kind=-f words= listed=
  [[ $word != = ]] || word=
  [[ $previous != = ]] || previous=${{COMP_WORDS[COMP_CWORD - 2]}}
  ((COMP_CWORD > 1)) || words={}
  case ${{COMP_WORDS[1]}} in
{}  esac
  [[ -n $kind || $word != *,* ]] || listed=${{word%,*}},
  mapfile -t COMPREPLY < <(
    compgen -P "$listed" -W "$words" -- "${{word#"$listed"}}"
    [[ -z $kind ]] || compgen "$kind" -- "$word"
  )
}}
complete -o filenames -F _nearmiss nearmiss
)bash",
                     in_quotes(command_names(manual)), cases);
}

std::string zsh_arguments(const ManualCommand& command) {
  std::string text = "_arguments -s";
  for (const ManualOption& option : command.options) {
    std::string action = option.value == "DIR"  ? "_files -/"
                         : takes_a_file(option) ? "_files"
                                                : " ";
    if (!option.choices.empty())
      action = fmt::format(fmt::runtime(takes_a_list(option) ? "_values -s , value {}" : "({})"),
                           join(option.choices, " "));
    for (const std::string& name : option.is_named() ? option.names : std::vector<std::string>{}) {
      const std::string value =
          option.value.empty() ? "" : fmt::format(":{}:{}", option.value, action);
      const std::string_view joint = value.empty() ? "" : name.starts_with("--") ? "=" : "+";
      text += " \\\n    " +
              in_quotes(fmt::format("*{}{}[{}]{}", name, joint, gist_of(option.text), value));
    }
  }
  return text + " \\\n    '*:input:_files'";
}

std::string for_zsh(const Manual& manual) {
  std::string commands;
  std::string cases;
  for (const ManualCommand& command : manual.commands) {
    commands += " " + in_quotes(command.name + ":" + command.description);
    cases += fmt::format("{})\n  shift words && ((CURRENT--))\n  {}\n  ;;\n", command.name,
                         zsh_arguments(command));
  }
  return fmt::format(
      "#compdef nearmiss\n\nlocal -a commands=({} )\n((CURRENT > 2)) || _describe command "
      "commands\n"
      "case ${{words[2]}}${{${{CURRENT:#<3->}}:+?}} in\n{}*)\n  {}\n  ;;\nesac\n",
      commands, cases, zsh_arguments(manual.commands.front()));
}

std::string for_fish(const Manual& manual) {
  std::string script;
  const std::string others(after(command_names(manual), " "));
  for (const ManualCommand& command : manual.commands) {
    script += fmt::format("complete -c nearmiss -n __fish_use_subcommand -a {} -d {}\n",
                          command.name, in_quotes(command.description));
    const std::string condition = &command == manual.commands.data()
                                      ? "not __fish_seen_subcommand_from " + others
                                      : "__fish_seen_subcommand_from " + command.name;
    for (const ManualOption& option : command.options) {
      if (!option.is_named()) continue;
      script += "complete -c nearmiss -n " + in_quotes(condition);
      for (const std::string& name : option.names)
        script += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
      if (!option.value.empty()) script += takes_a_file(option) ? " -r" : " -x";
      if (option.value == "DIR") script += " -a '(__fish_complete_directories)'";
      if (!option.choices.empty()) script += " -a " + in_quotes(join(option.choices, " "));
      script += " -d " + in_quotes(gist_of(option.text)) + "\n";
    }
  }
  return script;
}

}  // namespace

std::optional<std::string> render_completions(const Manual& manual, std::string_view shell) {
  if (shell == "bash") return for_bash(manual);
  if (shell == "zsh") return for_zsh(manual);
  return shell == "fish" ? std::optional(for_fish(manual)) : std::nullopt;
}

}  // namespace nearmiss
