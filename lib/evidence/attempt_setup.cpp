#include "evidence/attempt_setup.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "support/pattern.hpp"
#include "support/text.hpp"

namespace nearmiss {
namespace {

/// What is left of a command without where its output goes, and whether its failure counts.
std::string_view essence_of(std::string_view command) {
  static const Pattern kSequel(R"( (?:\||2?>|&>|&& break))");
  const Match sequel = kSequel.find(command);
  return trim(sequel ? command.substr(0, offset_in(command, sequel[0])) : command);
}

/// What a retry loop is made of. It changes nothing for the tests.
bool is_bookkeeping(std::string_view command) {
  const std::string_view word = before(command, " ");
  if (word == "for" && contains(command, "; do ")) return is_bookkeeping(after(command, "; do "));
  const bool sets_a_local = word == command && contains(word, "=") && is_lower(word.front());
  return sets_a_local ||
         is_one_of(word, {"",    "echo", "printf", "sleep", "tee",    "cat",  "date",
                          "set", "test", "[",      "'['",   "[[",     "((",   "true",
                          ":",   "for",  "break",  "local", "return", "exit", "#"});
}

/// Whether a script runs its tests again only where they failed.
bool has_retries(std::string_view script) {
  static const Pattern kRetry(
      R"((?i)(?:^|[\s/_])retry|--lf\b|--last-failed|--rerun-failed|\buntil |&& break\b)");
  const std::string_view fallback = after(script, " || ");
  return kRetry.occurs_in(script) ||
         (!fallback.empty() && essence_of(after_last(before(script, " || "), "\n")) ==
                                   essence_of(before(fallback, "\n")));
}

struct Assignments {
  uint64_t hash = 0;
  bool vary = false;  ///< A variable gets several values.
};

/// The variables of the environment that a script sets. By custom, their names are in capitals.
Assignments assignments_in(std::string_view script) {
  static const Pattern kAssignment(R"((?:^|[\s;(])([A-Z_][A-Z0-9_]*)=(\S*))");
  Assignments all;
  std::map<std::string_view, std::string_view> values;
  for (const Match& match : kAssignment.find_all(script)) {
    const auto [known, is_new] = values.try_emplace(match[1], match[2]);
    if (is_new || known->second != match[2])
      all.hash += stable_hash(match[2], stable_hash(match[1]));
    all.vary = all.vary || known->second != match[2] ||
               (contains(match[2], "$") && contains(script, "for "));
  }
  return all;
}

/// A hash of what a script runs; 0 if that is nothing but bookkeeping and assignments.
uint64_t program_of(std::string_view script) {
  uint64_t program = 0;
  for (const std::string_view whole_line : split(script, "\n")) {
    const std::string_view line = essence_of(whole_line);
    if (is_bookkeeping(line) ||
        (is_upper(line.front()) && contains(line, "=") && !contains(line, " ")))
      continue;
    program = stable_hash(line, program) | 1U;
  }
  return program;
}

struct LoggedCommand {
  std::string_view text;
  uint64_t program = 0;
  /// bash traces the assignments in front of a command on lines of their own.
  uint64_t later_assignments = 0;
};

/// Removes commands from the end, up to one that runs a program.
LoggedCommand take_last_program(std::string_view& commands) {
  constexpr std::string_view kEnd{"\0", 1};
  LoggedCommand command;
  while (command.program == 0 && consume_suffix(commands, kEnd)) {
    command.text = after_last(commands, kEnd);
    commands.remove_suffix(command.text.size());
    command.program = program_of(command.text);
    if (command.program == 0 && !is_bookkeeping(command.text))
      command.later_assignments += assignments_in(command.text).hash;
  }
  return command;
}

}  // namespace

bool is_retry(const AttemptSetup& failed, const AttemptSetup& passed) {
  if (failed.settings != passed.settings || failed.variant != passed.variant) return false;
  const bool is_another_command = failed.command != passed.command;
  if (is_another_command && passed.runs_failed_tests) return true;
  if (failed.changes != passed.changes || failed.program != passed.program) return false;
  // A script that runs the tests twice, and does not say why, has changed something in between.
  return is_another_command || passed.has_retries || passed.notices > failed.notices;
}

bool is_retry_in_later_step(const AttemptSetup& failed, AttemptSetup passed) {
  if (passed.program != 0 || passed.variant != 0) passed.command = failed.command + 1;
  return is_retry(failed, passed);
}

void SetupReader::run(std::string_view command) {
  if (command.starts_with("export ") && !contains(command, "\n")) {
    const std::string_view assignment = after(essence_of(command), " ");
    return set(before(assignment, "="), after(assignment, "="));
  }
  constexpr size_t kMostUnread = size_t{1} << 20U;
  if (unread_.size() > kMostUnread) read_commands();
  unread_.append(command) += '\0';
}

/// Only the last program matters, and whether any other ran, so this starts from the end.
void SetupReader::read_commands() {
  static const Pattern kFailedOnly(R"( (?:--lf|--last-failed|--rerun-failed)\b)");
  const std::string unread = std::exchange(unread_, {});
  std::string_view rest = unread;
  const LoggedCommand last = take_last_program(rest);
  if (last.program == 0) {
    prefix_ += last.later_assignments;
    return;
  }
  LoggedCommand earlier = take_last_program(rest);
  const Assignments assignments = assignments_in(last.text);
  current_.settings =
      assignments.hash + earlier.later_assignments + (earlier.program == 0 ? prefix_ : 0);
  prefix_ = last.later_assignments;
  while (earlier.program == last.program) earlier = take_last_program(rest);
  if (earlier.program != 0 || current_.program != last.program) ++current_.changes;
  current_.program = last.program;
  ++current_.command;
  current_.runs_failed_tests =
      kFailedOnly.occurs_in(last.text) && !contains(last.text, " || ") && !assignments.vary;
  current_.has_retries = !assignments.vary && has_retries(last.text);
}

void SetupReader::set(std::string_view name, std::string_view value) {
  constexpr size_t kMostVariables = 4096;
  const uint64_t key = stable_hash(name);
  const uint64_t hash = stable_hash(value, key);
  settings_ += hash;
  if (variables_.size() < kMostVariables) settings_ -= std::exchange(variables_[key], hash);
}

void SetupReader::remark(std::string_view text) {
  static const Pattern kNotice(R"((?i)\bretr(?:y|ied)|\bre-?run|\battempt\b|\bagain\b)");
  if (kNotice.occurs_in(text)) return note_retry();
  read_commands();
  if (current_.program == 0) ++current_.changes;
}

void SetupReader::note_retry() {
  read_commands();
  ++current_.notices;
}

AttemptSetup SetupReader::now(std::string_view variant) {
  if (!unread_.empty()) read_commands();
  AttemptSetup setup = current_;
  setup.settings += settings_;
  setup.variant = variant.empty() ? 0 : stable_hash(variant);
  return setup;
}

}  // namespace nearmiss
