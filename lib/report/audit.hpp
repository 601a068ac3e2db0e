#pragma once

#include <string>

#include "model/audit.hpp"
#include "report/text.hpp"
#include "support/output_file.hpp"

/// An audit in each format.
namespace nearmiss {

std::string render_audit_text(const Audit& audit, const TextOptions& options);
std::string render_audit_markdown(const Audit& audit);
void write_audit_json(const Audit& audit, const Sink& sink);
void write_audit_html(const Audit& audit, const Sink& sink);

}  // namespace nearmiss
