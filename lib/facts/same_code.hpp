#pragma once

#include "model/facts.hpp"

namespace nearmiss {

/// Sets each failure's `same_code`. The other runs and the baseline must have been compared.
void find_same_code(Facts& all);

}  // namespace nearmiss
