#pragma once

#include <string>

#include "pipeline/analyse.hpp"
#include "support/command.hpp"

namespace nearmiss {

/// One run of a project's tests.
struct CommandRun {
  Report report;  ///< A status or a time-out that no failing test explains is one of its gaps.
  CommandResult::End end = CommandResult::End::by_itself;
  int status = 0;
  std::string output;  ///< The last of it.

  size_t red_tests() const;
};

/// A few lines for standard error, each after a line feed, with secrets masked.
std::string last_lines_of(std::string_view output);

Result<CommandRun> run_and_judge(const ShellCommand& command, Analyser& analyser);

/// What a command has printed, read as a log of this name.
Evidence evidence_of_command(const CommandResult& result, const Input& name,
                             const Families& families);
/// Marks the run as incomplete if the command was stopped, or failed with no test to explain it.
void add_gap_of_command(const CommandResult& result, Evidence& evidence);

}  // namespace nearmiss
