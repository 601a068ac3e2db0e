#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "assertions/family.hpp"
#include "model/policy.hpp"
#include "support/result.hpp"

namespace nearmiss {

/// What a project's `.nearmiss.toml` says.
struct Config {
  Policy policy;
  std::vector<Family> families;
};

/// An error gives `name`, the line and the cause.
Result<Config> parse_config(std::string_view toml, const std::string& name);

/// Reads `path`. If that is empty, it reads the nearest `.nearmiss.toml` between the current folder
/// and the top of its repository, and without one gives the defaults.
Result<Config> load_config(const std::string& path);

}  // namespace nearmiss
