#pragma once

#include <string_view>

#include "model/evidence.hpp"
#include "support/output_file.hpp"
#include "support/result.hpp"

/// Evidence as it is kept in a JSON report. Users keep these files, so a stored name never changes
/// its meaning, and one that is absent means its default.
namespace nearmiss {

inline constexpr int kSchemaVersion = 1;

/// Writes the value of a report's "evidence", one failure at a time.
void write_evidence(const Evidence& evidence, const Sink& sink);

/// Whether these first bytes are those of a JSON report.
bool is_saved_report(std::string_view head);

Result<Evidence> read_saved_report(std::string_view json);

}  // namespace nearmiss
