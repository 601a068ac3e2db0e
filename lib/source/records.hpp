#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "source/names.hpp"

namespace nearmiss::source {

/// In the order in which a record takes them; empty if that is unknown.
using Fields = std::vector<std::string_view>;

/// For a type that only keeps what it is given: a dataclass, a named tuple or a plain struct.
/// Nothing if making one may compute with its arguments.
std::optional<Fields> fields_of(NameResolver& names, const Span& type);

}  // namespace nearmiss::source
