#pragma once

#include <vector>

#include "summary/rows.hpp"
#include "support/output_file.hpp"

namespace nearmiss::html {

/// Every failing test in the order of the rows, under the search box and the filters.
void write_tests(const Report& report, const std::vector<Row>& rows, const Sink& sink);

}  // namespace nearmiss::html
