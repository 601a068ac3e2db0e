#pragma once

#include <span>
#include <vector>

#include "model/report.hpp"

namespace nearmiss {

/// Groups findings by the keys, and those that are not numeric by their message. Largest first.
std::vector<Cluster> cluster(const std::vector<Finding>& findings, std::span<const GroupKey> keys);

/// Its first telling line, with numbers and addresses masked.
std::string pattern_of_message(std::string_view message);

}  // namespace nearmiss
