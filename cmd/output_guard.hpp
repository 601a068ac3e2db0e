#pragma once

#include <string>

#include "options.hpp"

namespace nearmiss {

/// Why the report must not replace its output file, if it must not. A slip such as `-o logs/*.log`
/// would otherwise destroy a log.
MaybeError refusal_to_replace(const AnalyzeCommand& command);

/// The same, and an audit replaces no record or JSON report.
MaybeError refusal_to_replace_with_an_audit(const AnalyzeCommand& command);

/// A record replaces only a JSON report or an empty file.
MaybeError refusal_to_replace_with_a_record(const std::string& path);

}  // namespace nearmiss
