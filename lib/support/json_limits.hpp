#pragma once

#include <string_view>

#include "support/result.hpp"

namespace nearmiss {

/// The limit that this JSON is past, if any; syntax errors are left to the parser. As a tree, deep
/// nesting would overflow the stack, a wide object take quadratic time, and tiny values all memory.
MaybeError check_json_limits(std::string_view json);

}  // namespace nearmiss
