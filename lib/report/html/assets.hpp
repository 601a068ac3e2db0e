#pragma once

#include <string_view>

/// `report.css` and `report.js`, which the build embeds.
namespace nearmiss::html {

extern const std::string_view kStyle;
extern const std::string_view kScript;

}  // namespace nearmiss::html
