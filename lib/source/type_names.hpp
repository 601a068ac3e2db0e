#pragma once

#include <set>
#include <string>
#include <string_view>

#include "source/span.hpp"

namespace nearmiss::source {

/// The element type that a name or a log's text stands for: "f32" for `np.float32`, `'f'` and
/// `<class 'numpy.float32'>` alike, "int64" for an integer type. Empty if it is no type.
std::string type_named(std::string_view text, Language language);
std::string type_named(const Span& span);
/// The types that its tokens name, at any depth.
std::set<std::string> types_in(const Span& span);
std::set<std::string> float_types_among(std::set<std::string> types);

}  // namespace nearmiss::source
