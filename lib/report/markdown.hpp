#pragma once

#include <cstddef>
#include <limits>
#include <string>

#include "model/report.hpp"

namespace nearmiss {

struct MarkdownOptions {
  /// Past this size whole parts are left out, the least important first, and the text says so.
  size_t most_bytes = std::numeric_limits<size_t>::max();
  std::string patch;  ///< A unified diff to include, folded.
};

/// The report for a pull request or a step summary.
std::string render_markdown(const Report& report, const MarkdownOptions& options = {});

}  // namespace nearmiss
