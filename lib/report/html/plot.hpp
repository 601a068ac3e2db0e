#pragma once

#include <string>

#include "model/report.hpp"

namespace nearmiss::html {

/// Each test function by the two witnesses of its verdict, in a panel for each precision, since
/// each has its own limits. Empty if no error has a size.
std::string plot_of(const Report& report);

}  // namespace nearmiss::html
