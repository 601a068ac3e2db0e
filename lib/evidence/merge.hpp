#pragma once

#include <vector>

#include "model/evidence.hpp"

namespace nearmiss {

/// The parts as one. The result depends on neither order nor grouping, and a run that is in several
/// counts once.
Evidence merge(std::vector<Evidence> parts);

}  // namespace nearmiss
