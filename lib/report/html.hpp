#pragma once

#include "model/report.hpp"
#include "support/output_file.hpp"

namespace nearmiss {

/// The whole report as one page that loads nothing, and that reads well without its script.
void write_html(const Report& report, const Sink& sink);

}  // namespace nearmiss
