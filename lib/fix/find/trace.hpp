#pragma once

#include "fix/find/traced_request.hpp"

namespace nearmiss::fix {

/// Follows the knob that moves back to where it is written.
OrDeclined<TracedRequest> trace(Project& project, TracedRequest started);

}  // namespace nearmiss::fix
