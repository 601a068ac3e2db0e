#pragma once

#include <string>
#include <string_view>

#include "report/markdown.hpp"

/// The report, fitted to the places where GitHub takes it.
namespace nearmiss {

/// The Markdown report in at most that many bytes, once it is screened.
std::string render_page(const Report& report, const MarkdownOptions& options);

/// The page between a comment's hidden marker and a link to the run, which may be empty.
std::string render_comment(const Report& report, std::string_view marker, std::string_view run_url,
                           MarkdownOptions options);

/// The counts of the JSON report's summary as a step's outputs, with dashes in their names.
std::string render_step_outputs(const Report& report);

}  // namespace nearmiss
