#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include "github/environment.hpp"

/// The files through which a workflow's step speaks to its runner.
namespace nearmiss::github {

/// Adds a page to the step's summary. `page` is told how many bytes are left there.
MaybeError append_step_summary(const Environment& environment,
                               const std::function<std::string(size_t room)>& page);

/// `lines` are `name=value`.
MaybeError append_step_outputs(const Environment& environment, const std::string& lines);

}  // namespace nearmiss::github
