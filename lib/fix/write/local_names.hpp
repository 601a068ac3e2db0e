#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "assertions/syntax.hpp"
#include "fix/declined.hpp"
#include "fix/project.hpp"

/// What a module, a type or an assertion is called at one place in a file.
namespace nearmiss::fix {

/// `np.float32`, by the file's own imports; empty if it has none that fits.
std::string python_type(Project& project, const Span& place, Dtype dtype, Literals modules);

/// How to call the syntax's function `name` at a place. `like` is the call that it replaces, if
/// any.
OrDeclined<std::string> callable_name(Project& project, const Syntax& syntax, std::string_view name,
                                      const Span& place, const std::optional<Call>& like);

/// Whether one of Python's own functions is hidden there. NumPy 2 exports `min` and `max` too.
bool is_shadowed(const Span& place, std::string_view built_in);

}  // namespace nearmiss::fix
