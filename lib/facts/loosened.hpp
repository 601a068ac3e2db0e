#pragma once

#include "assertions/family.hpp"
#include "model/facts.hpp"

namespace nearmiss {

/// Sets `loosened` and `dropped`, by the tolerances that were in force in the two records.
void find_loosened(Facts& all, const Families& families);

}  // namespace nearmiss
