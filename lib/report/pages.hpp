#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "model/report.hpp"

/// The report, fitted to the places where GitHub takes it.
namespace nearmiss {

struct PageOptions {
  size_t most_bytes = 0;
  std::string patch;
  /// Rewrites what may not be published, and may lengthen the text.
  std::function<std::string(std::string_view)> screen;
};

/// The Markdown report in at most that many bytes, once it is screened.
std::string render_page(const Report& report, const PageOptions& options);

/// The page between a comment's hidden marker and a link to the run, which may be empty.
std::string render_comment(const Report& report, std::string_view marker, std::string_view run_url,
                           PageOptions options);

/// The counts of the JSON report's summary as a step's outputs, with dashes in their names.
std::string render_step_outputs(const Report& report);

}  // namespace nearmiss
