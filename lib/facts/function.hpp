#pragma once

#include <cstdint>
#include <string>

#include "model/facts.hpp"

namespace nearmiss {

/// What the tests that are generated from one body have in common.
std::string test_body(const TestId& id);

/// The same for the cases of one body in the source, as far as they run one op. Similar names are
/// different functions, and an unnamed failure is one of its own.
uint64_t function_of(const FailureFacts& test);

}  // namespace nearmiss
