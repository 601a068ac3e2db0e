#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

#include "pipeline/analyse.hpp"
#include "support/tell.hpp"

namespace nearmiss {

struct ExplainRequest {
  std::vector<std::string> command;
  std::string base;  ///< Empty is where the current branch leaves the default one.
  std::chrono::seconds budget = std::chrono::minutes(30);
};

/// Runs the command in a scratch copy of the current checkout, and finds where each failure comes
/// from. With `logs`, it is their failures. After a signal or at the end of the budget, the
/// evidence has what was found until then.
Result<Evidence> explain_failures(const ExplainRequest& request, std::optional<Evidence> logs,
                                  Analyser& analyser, const Tell& tell);

}  // namespace nearmiss
