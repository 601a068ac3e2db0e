#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/report.hpp"

namespace nearmiss {

/// Groups findings by the keys, and those that are not numeric by their message. Largest first.
std::vector<Cluster> cluster(const std::vector<Finding>& findings,
                             const std::vector<GroupKey>& keys);

/// A message's first telling line, with numbers and addresses masked so that its repeats are equal.
std::string message_pattern(std::string_view message);

}  // namespace nearmiss
