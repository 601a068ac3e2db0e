#pragma once

#include "model/evidence.hpp"
#include "support/output_file.hpp"

/// Evidence as it is kept in a JSON report. Users keep these files, so a stored name never changes
/// its meaning, and one that is absent means its default.
namespace nearmiss {

inline constexpr int kSchemaVersion = 1;

/// Writes the value of a report's "evidence", one failure at a time.
void write_evidence(const Evidence& evidence, const Sink& sink);

}  // namespace nearmiss
