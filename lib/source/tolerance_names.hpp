#pragma once

#include <string_view>

namespace nearmiss::source {

/// Whether a variable's or a keyword's name says that it is a tolerance. It goes by whole words,
/// since `n_steps` and `precond` are none.
bool sounds_like_a_tolerance(std::string_view name);

}  // namespace nearmiss::source
