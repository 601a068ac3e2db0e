#pragma once

#include <string>
#include <string_view>

namespace nearmiss::change {

/// The text with `to` wherever a path in it starts with the folder `from`. So `/src` changes in
/// `-I/src/include`, and neither in `/usr/src` nor in `/src2`.
std::string with_moved_path(std::string_view text, std::string_view from, std::string_view to);

}  // namespace nearmiss::change
