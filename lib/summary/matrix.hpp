#pragma once

#include "model/report.hpp"

namespace nearmiss {

/// Empty with fewer than two platforms, or with no numeric failure.
PlatformMatrix matrix_of(const Report& report);

/// Without the ops and platforms that it knows nothing of; empty if that leaves one platform.
PlatformMatrix known_part_of(const PlatformMatrix& matrix);

}  // namespace nearmiss
