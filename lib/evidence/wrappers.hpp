#pragma once

#include <vector>

#include "evidence/entry.hpp"

namespace nearmiss {

/// Drops each wrapper's test whose failure a test inside it explains.
void drop_explained_wrappers(std::vector<Entry>& entries);

}  // namespace nearmiss
