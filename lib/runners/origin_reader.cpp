#include "runners/origin_reader.hpp"

#include <utility>

#include "support/pattern.hpp"
#include "support/unicode.hpp"

namespace nearmiss {
namespace {

constexpr size_t kLongestCommand = 16'384;

/// What GitLab and Jenkins say of their checkout, and GitHub's variables where a step prints them.
Origin origin_in(std::string_view line) {
  static const Pattern kOrigin(
      R"(^(?:Checking out (?:Revision )?|GITHUB_SHA(?:=|: ))([0-9a-f]{7,64})(?: as | \(|$)|)"
      R"(^GITHUB_RUN_ATTEMPT(?:=|: )(\d{1,9})$)");
  const Match match = kOrigin.find(line);
  return {.commit = std::string(match[1]), .attempt = parse_count(match[2]).value_or(0)};
}

}  // namespace

Cues OriginReader::cues() {
  return {{"$ ", "+ ", "Checking out", "GITHUB_"}, {"%H", "%H'"}};
}

bool OriginReader::read(const Line& line, bool tests_are_running) {
  const std::string_view body = line.body;
  const Expected expected = std::exchange(expected_, Expected::nothing);
  if (line.has_tag && body.starts_with("Run ")) {
    has_steps_ = true;
    command_.clear();
    events_.began_step();
    add_to_command(after(body, " "));
    expected_ = Expected::script;
    return true;
  }
  if (expected == Expected::script || expected == Expected::settings) {
    expected == Expected::script ? read_script(line) : read_setting(line);
    return true;
  }
  if (expected == Expected::commit) {
    static const Pattern kCommit("^'?([0-9a-f]{40,64})'?$");
    events_.saw_origin({.commit = std::string(kCommit.find(body)[1])});
  } else if (tests_are_running) {
    return false;
  } else if (body.starts_with("[command]") && contains(body, " log -1 --format=")) {
    expected_ = Expected::commit;
  } else if (starts_with_any(body, {"$ ", "+ "})) {
    if (!has_steps_) read_prompt(line);
    events_.ran(body.substr(2));
  } else if (starts_with_any(body, {"Checking out ", "GITHUB_"})) {
    events_.saw_origin(origin_in(body));
  }
  return false;
}

/// The script, or an action's inputs. The environment after them changes from run to run.
void OriginReader::read_script(const Line& line) {
  if (!line.is_script &&
      (line.has_tag || line.body == "env:" || line.body.starts_with("shell: "))) {
    events_.ran(command_);
    return read_setting(line);
  }
  // The header has the script's first line already.
  if (!line.body.empty() && line.body != command_) add_to_command(line.body);
  if (command_.size() < kLongestCommand) expected_ = Expected::script;
}

void OriginReader::read_setting(const Line& line) {
  const bool is_variable = line.text.starts_with("  ");
  if (is_variable) events_.set(before(line.body, ": "), after(line.body, ": "));
  if (!line.has_tag && (is_variable || line.body == "env:" || line.body.starts_with("shell: ")))
    expected_ = Expected::settings;
}

/// A shell traces the parts of a pipeline on lines of their own.
void OriginReader::read_prompt(const Line& line) {
  if (std::exchange(last_prompt_, line.number) + 1 != line.number) command_.clear();
  // GitLab then shows only the first line of the command.
  if (line.body.ends_with("# collapsed multi-line command")) return events_.began({});
  add_to_command(line.body.substr(2));
}

void OriginReader::add_to_command(std::string_view text) {
  if (command_.size() < kLongestCommand) command_.append(command_.empty() ? "" : "\n").append(text);
  // One that is cut could pass for another.
  events_.began(command_.size() < kLongestCommand ? command_ : std::string_view{});
}

}  // namespace nearmiss
