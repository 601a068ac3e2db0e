#pragma once

#include <string>
#include <string_view>

namespace nearmiss {

/// A C++ stream prints numbers in the global locale. If the values in a framework's messages show a
/// decimal comma, this gives the text with points. "1,234" alone could be a thousand, and stays.
std::string with_decimal_points(std::string_view text);

}  // namespace nearmiss
