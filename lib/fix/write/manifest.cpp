#include "fix/write/manifest.hpp"

#include <toml++/toml.h>

namespace nearmiss::fix {

bool tests_can_use(std::string_view manifest, std::string_view crate) {
  try {
    const toml::table file = toml::parse(manifest);
    const auto entry = file["dependencies"][crate];
    return file["dev-dependencies"][crate] || (entry && !entry["optional"].value_or(false));
  } catch (const toml::parse_error&) {
    return false;
  }
}

}  // namespace nearmiss::fix
