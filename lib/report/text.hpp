#pragma once

#include <string>

#include "model/report.hpp"

namespace nearmiss {

struct TextOptions {
  bool colour = false;
  bool lists_all = false;  ///< Else it keeps to one screen of 80 lines.
};

/// The report for a terminal, at most 100 columns wide.
std::string render_text(const Report& report, const TextOptions& options = {});

}  // namespace nearmiss
