#pragma once

#include <functional>

#include "input/line.hpp"

namespace nearmiss {

/// Does what `while (fill(block) && take(block));` does, with `fill` some blocks ahead on a thread
/// of its own.
void read_ahead(const std::function<bool(LineBlock&)>& fill,
                const std::function<bool(const LineBlock&)>& take);

}  // namespace nearmiss
