#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "source/names.hpp"

namespace nearmiss::source {

/// In the order in which a record takes them; empty if that is unknown.
using Fields = std::vector<std::string_view>;

/// For a type that only keeps the field which is `wanted`, as a dataclass, a named tuple and a
/// plain struct do. Nothing if it may compute with that.
std::optional<Fields> fields_of(NameResolver& names, const Span& type, std::string_view wanted);

}  // namespace nearmiss::source
