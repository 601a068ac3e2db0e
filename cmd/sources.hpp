#pragma once

#include <vector>

#include "github/client.hpp"
#include "options.hpp"

namespace nearmiss {

/// A client for the API that the environment names. Its notes go to standard error.
Result<github::Client> connect(const AnalysisOptions& options);

/// The evidence in files and in runs on GitHub, with progress on a terminal.
Evidence read_sources(const std::vector<Input>& inputs, const Families& families,
                      const AnalysisOptions& options);

}  // namespace nearmiss
