#pragma once

#include <span>
#include <vector>

#include "model/report.hpp"

namespace nearmiss {

/// Groups findings by the keys, and those that are not numeric by their message. Largest first.
std::vector<Cluster> cluster(const std::vector<Finding>& findings, std::span<const GroupKey> keys);

}  // namespace nearmiss
