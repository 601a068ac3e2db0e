#pragma once

#include <cstdint>

#include "fix/project.hpp"

namespace nearmiss::fix {

enum class Use : uint8_t {
  tolerance,
  computation,  ///< It may reach the code under test, or the values that are compared.
  other,
};

/// What the code does with a value at one place where its name stands.
Use use_of(const Span& mention);

}  // namespace nearmiss::fix
