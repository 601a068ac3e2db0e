#pragma once

#include <string>
#include <vector>

#include "fix/rewrite.hpp"

namespace nearmiss::fix {

/// The edits as a unified diff that `git apply` accepts.
std::string unified_diff(const std::vector<EditedFile>& files);

}  // namespace nearmiss::fix
