#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "source/file.hpp"

namespace nearmiss::source {

/// The import statements at the top level, each without its line's end.
std::vector<Span> imports_of(const File& file);
/// What one of them lists after `import`.
std::vector<Span> items_of(const Span& statement);
/// What it has between `from` and `import`.
std::string module_in(const Span& statement);

/// The name's bindings outside all functions and classes.
std::span<const Binding> top_level(const File& file, std::string_view name);
/// Whether the module or one of its functions binds the name, and so may hide an import.
bool is_bound_anywhere(const File& file, std::string_view name);

}  // namespace nearmiss::source
