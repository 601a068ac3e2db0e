#pragma once

#include <string>
#include <vector>

#include "fix/edits.hpp"

namespace nearmiss {

/// The edits as a unified diff that `git apply` accepts. An edit never adds or removes a line.
std::string unified_diff(const std::vector<EditedFile>& files);

}  // namespace nearmiss
