#pragma once

#include <vector>

#include "summary/rows.hpp"

namespace nearmiss {

/// A row for each culprit and verdict. A test with several culprits is in the row of each.
std::vector<Row> rows_by_culprit(const Report& report);

}  // namespace nearmiss
