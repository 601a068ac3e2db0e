#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "model/report.hpp"

namespace nearmiss {

/// Turns a path from a log into one in the repository; empty if there is none.
using PathResolver = std::function<std::string(std::string_view printed)>;

/// The report as GitHub's workflow commands: one annotation per cluster, as many as a step may
/// have, the most important first.
std::string render_annotations(const Report& report, const PathResolver& resolve);

}  // namespace nearmiss
