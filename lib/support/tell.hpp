#pragma once

#include <functional>
#include <string_view>

namespace nearmiss {

/// Tells the user one line of progress.
using Tell = std::function<void(std::string_view)>;

}  // namespace nearmiss
