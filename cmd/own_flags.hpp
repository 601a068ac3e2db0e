#pragma once

#include <CLI/CLI.hpp>

#include "options.hpp"

/// The flags that are each subcommand's own.
namespace nearmiss {

void add_analyze_flags(CLI::App& app, AnalyzeCommand& command);
void add_audit_flags(CLI::App& app, AuditCommand& command);
void add_comment_flags(CLI::App& app, CommentCommand& command);
void add_explain_flags(CLI::App& app, ExplainCommand& command);
void add_fix_flags(CLI::App& app, FixCommand& command);
void add_record_flags(CLI::App& app, RecordCommand& command);

/// Throws as CLI11 does.
void check_record_flags(const RecordCommand& command);

}  // namespace nearmiss
