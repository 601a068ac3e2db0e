#pragma once

#include <cstdint>

#include "fix/project.hpp"

namespace nearmiss::fix {

enum class Use : uint8_t {
  tolerance,
  computation,  ///< It may reach the code under test, or the values that are compared.
  lower_limit,  ///< A check grows stricter as it grows.
  other,
};

/// What the code does with a value at one place where its name stands. A check that the checkout
/// defines is followed; any other is known by its name.
Use use_of(Project& project, const Span& mention);

}  // namespace nearmiss::fix
