#pragma once

#include <string>

#include "fix/write/source_change.hpp"

/// The changes that write a new call, as opposed to a new figure.
namespace nearmiss::fix {

/// Changes a setter's figure where no later one overrides it, and else appends the setter.
SourceChange with_setters(const EditCandidates& candidates);

/// Puts an assertion that takes a tolerance in place of one that does not.
OrDeclined<SourceChange> with_replacement(Project& project, const EditCandidates& candidates,
                                          const std::string& condition);

}  // namespace nearmiss::fix
