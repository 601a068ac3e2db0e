#pragma once

#include "fix/find/traced_request.hpp"

namespace nearmiss::fix {

/// Whether an exact assertion in a loop may also get integers, strings or -0.0, which a tolerance
/// would stop checking.
bool may_get_exact_members(Project& project, const TracedRequest& traced);

}  // namespace nearmiss::fix
