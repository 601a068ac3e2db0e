#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "pipeline/edits/from_audit.hpp"
#include "pipeline/explain.hpp"
#include "pipeline/record.hpp"
#include "pipeline/rerun.hpp"

namespace nearmiss {

enum class ExitCode : uint8_t { complete = 0, condition_holds = 1, trouble = 2 };

/// What every subcommand takes.
struct AnalysisOptions {
  AnalysisRequest request{.client = {.timeout_seconds = 30, .retries = 3}};
  std::vector<std::string> fail_on;
  std::string repository;  ///< Empty is the workflow's own.
  /// The report names unreadable inputs itself, so on one terminal they would stand twice.
  bool is_report_on_screen = false;
};

struct AnalyzeCommand {
  AnalysisOptions analysis;
  std::string format = "text";
  std::string output;  ///< Empty is standard output.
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
  RerunRequest rerun;
  std::string format = "diff";
};

struct RecordCommand {
  AnalysisRequest analysis;
  RecordRequest request;
  std::string output;
  bool prints_flag = false;
};

struct ExplainCommand {
  AnalyzeCommand report;
  ExplainRequest request;
};

struct AuditCommand {
  AnalyzeCommand report;
  AuditChoices choices;
  ShellCommand rerun;
};

/// An exit code stands for a command line that has been dealt with: help, or wrong usage.
using Command = std::variant<ExitCode, AnalyzeCommand, CommentCommand, FixCommand, RecordCommand,
                             ExplainCommand, AuditCommand>;

Command parse_command_line(std::vector<std::string> arguments);

ExitCode run(const AnalyzeCommand& command);
ExitCode run(const CommentCommand& command);
ExitCode run(const FixCommand& command);
ExitCode run(const ExplainCommand& command);
ExitCode run(const AuditCommand& command);
/// Its exit code is the status of the command that it has run.
ExitCode run(const RecordCommand& command);

inline ExitCode run(ExitCode code) {
  return code;
}

}  // namespace nearmiss
