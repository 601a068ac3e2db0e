#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "fix/edits.hpp"
#include "model/report.hpp"
#include "pipeline/read_inputs.hpp"

namespace nearmiss {

enum class ExitCode : uint8_t { complete = 0, condition_holds = 1, trouble = 2 };

/// What to read and how to judge it; every subcommand takes these.
struct AnalysisOptions {
  std::vector<Input> inputs;
  std::string config;
  std::string baseline;
  std::vector<GroupKey> group_by{kDefaultGroupKeys.begin(), kDefaultGroupKeys.end()};
  std::vector<std::string> fail_on;
  std::string root;  ///< If set, a Markdown report includes the patch for this checkout.
  size_t jobs = 0;   ///< 0 is one per core.
  /// The report names unreadable inputs itself, so on one terminal they would stand twice.
  bool is_report_on_screen = false;

  std::string repository;  ///< Empty is the workflow's own.
  unsigned timeout_seconds = 30;
  unsigned retries = 3;
};

struct AnalyzeCommand {
  AnalysisOptions analysis;
  std::string format = "text";
  std::string output;
  bool lists_all = false;
  bool writes_step_summary = false;
  bool writes_step_outputs = false;
};

struct CommentCommand {
  AnalysisOptions analysis;
  uint64_t pull_request = 0;  ///< 0 is the one that the workflow is about.
  std::string key;
  std::string author;
  bool is_dry_run = false;
};

struct FixCommand {
  AnalysisOptions analysis;
  FixOptions fix{.root = "."};
  bool writes = false;
};

/// An exit code stands for a command line that has been dealt with: help, or wrong usage.
using Command = std::variant<ExitCode, AnalyzeCommand, CommentCommand, FixCommand>;

Command parse_command_line(std::vector<std::string> arguments);

ExitCode run(const AnalyzeCommand& command);
ExitCode run(const CommentCommand& command);
ExitCode run(const FixCommand& command);

inline ExitCode run(ExitCode code) {
  return code;
}

}  // namespace nearmiss
