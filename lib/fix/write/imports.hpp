#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "assertions/spelling.hpp"
#include "fix/find/test_body.hpp"

/// The names that an edit brings into a file, and those that it leaves unused.
namespace nearmiss::fix {

/// What a Python file calls a module that it imports: `np` for "numpy". Empty if it has no name.
std::string name_of_module(Project& project, const Span& place, std::string_view module);

/// `np.float32`, by the file's own imports; empty if it has none that fits.
std::string python_type(Project& project, const Span& place, Dtype dtype, Literals modules);

/// How to call the syntax's function `name` at a place. `like` is the call that it replaces, if
/// any.
OrDeclined<std::string> callable_name(Project& project, const Syntax& syntax, std::string_view name,
                                      const Span& place, const std::optional<Call>& like);

/// Whether one of Python's own functions is hidden there. NumPy 2 exports `min` and `max` too.
bool is_shadowed(const Span& place, std::string_view built_in);

/// Whether an edit may use this module in a Python file that has not imported it.
bool can_be_imported(const source::File& file, std::string_view name);

/// The edits to `after` that import the assertions which it has begun to use, and drop from its
/// imports those which it has ceased to use.
std::vector<TextEdit> mend_imports(const source::File& before, const source::File& after);

}  // namespace nearmiss::fix
