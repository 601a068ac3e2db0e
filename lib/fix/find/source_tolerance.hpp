#pragma once

#include <optional>

#include "fix/find/traced_request.hpp"

/// Some frameworks echo a tolerance's name and not its value. The source has that.
namespace nearmiss::fix {

struct SourceTolerance {
  Tolerance tolerance;
  bool is_a_limit = false;  ///< It bounds a difference that the test computes, so it has no rtol.
};

/// Empty if the source adds nothing to what the request knows.
OrDeclined<std::optional<SourceTolerance>> tolerance_in_source(Project& project,
                                                               const TracedRequest& started);

}  // namespace nearmiss::fix
