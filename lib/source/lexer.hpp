#pragma once

#include <string>
#include <string_view>

#include "assertions/syntax.hpp"

namespace nearmiss {

/// The source with each comment blanked and each string or character literal turned into
/// underscores, so that only code can be taken for a bracket, a comma or a name. Every byte keeps
/// its place.
std::string mask_source(std::string_view source, Language language);

}  // namespace nearmiss
