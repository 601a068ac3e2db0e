#pragma once

#include "fix/find/traced_request.hpp"

namespace nearmiss::fix {

/// Whether a loop hands the assertion a container's members that it checks exactly today, and that
/// may be integers, strings or signed zeros.
bool may_get_exact_members(Project& project, const TracedRequest& traced);

}  // namespace nearmiss::fix
