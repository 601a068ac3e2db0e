#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "github/environment.hpp"
#include "model/report.hpp"

/// The report, fitted to the places where GitHub takes it.
namespace nearmiss::github {

inline constexpr size_t kMostCommentBytes = 65'535;

/// The hidden line that starts the comment with this key.
std::string marker_for(std::string_view key);

struct CommentParts {
  std::string key;
  std::string patch;
  std::string run_url;  ///< For a link to the run that is reported; may be empty.
  std::string token;    ///< To be masked.
};

std::string comment_body(const Report& report, const CommentParts& parts);

/// Adds the report to the step's summary, in the room that is left there.
MaybeError append_step_summary(const Report& report, const std::string& patch,
                               const Environment& environment);

/// Sets the step's outputs: the counts of the JSON report's summary, with dashes in their names.
MaybeError append_step_outputs(const Report& report, const Environment& environment);

}  // namespace nearmiss::github
