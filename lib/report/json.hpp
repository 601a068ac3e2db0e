#pragma once

#include "model/report.hpp"
#include "support/output_file.hpp"

namespace nearmiss {

/// The report as docs/report.schema.json describes it, one failure a line.
void write_json(const Report& report, const Sink& sink);

}  // namespace nearmiss
