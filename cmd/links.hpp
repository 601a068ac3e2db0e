#pragma once

#include "options.hpp"
#include "report/markdown.hpp"

namespace nearmiss {

/// Links lines to the commit that a workflow has tested. Empty outside a workflow, and for the logs
/// of another run, whose commit is not known.
Linker linker_for(const AnalysisOptions& options);

}  // namespace nearmiss
