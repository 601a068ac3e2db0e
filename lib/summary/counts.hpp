#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "model/report.hpp"

namespace nearmiss {

/// Passed, failed and flaky tests, and then the failed ones by verdict, each with its name.
std::vector<std::pair<std::string_view, uint64_t>> counts_of(const Report& report);

}  // namespace nearmiss
