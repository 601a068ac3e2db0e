#pragma once

#include <string>

#include "model/report.hpp"

namespace nearmiss {

struct TextOptions {
  bool colour = false;
  bool lists_all = false;  ///< Else long lists of tests and of rows are shortened.
};

/// The report for a terminal, at most 100 columns wide.
std::string render_text(const Report& report, const TextOptions& options = {});

}  // namespace nearmiss
