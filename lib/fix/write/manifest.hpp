#pragma once

#include <string_view>

namespace nearmiss::fix {

/// Whether the tests of a Cargo.toml's package can use a crate, with any features on any target.
bool tests_can_use(std::string_view manifest, std::string_view crate);

}  // namespace nearmiss::fix
