#pragma once

#include <cstddef>
#include <functional>
#include <limits>
#include <string>

#include "model/report.hpp"

namespace nearmiss {

using Screen = std::function<std::string(std::string_view)>;

/// The address of a line in the tested commit; empty if it has none.
using Linker = std::function<std::string(const Frame&)>;

/// The same for the page of a run.
using RunLinker = std::function<std::string(const Origin&)>;

struct MarkdownOptions {
  /// Past this size whole parts are left out, the least important first, and the text says so.
  size_t most_bytes = std::numeric_limits<size_t>::max();
  /// What will rewrite the page before it is published, and may lengthen it.
  Screen screen = [](std::string_view page) { return std::string(page); };
  Linker link;
  RunLinker link_to_run;
};

/// The report for a pull request or a step summary.
std::string render_markdown(const Report& report, const MarkdownOptions& options = {});

}  // namespace nearmiss
