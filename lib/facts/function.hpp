#pragma once

#include <cstdint>

#include "model/facts.hpp"

namespace nearmiss {

/// The same for the cases of one body in the source, as far as they run one op. Similar names are
/// different functions, and an unnamed failure is one of its own.
uint64_t function_of(const FailureFacts& test);

}  // namespace nearmiss
