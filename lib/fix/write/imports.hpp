#pragma once

#include <string_view>
#include <vector>

#include "fix/project.hpp"
#include "support/text_edit.hpp"

/// The names that an edit brings into a file, and those that it leaves unused.
namespace nearmiss::fix {

/// Whether an edit may call this assertion by its bare name in a Python file that lacks it.
bool is_imported_on_use(const source::File& file, std::string_view assertion);

/// Whether an edit may use this module in a Python file that has not imported it.
bool can_be_imported(const source::File& file, std::string_view name);

/// The edits to `after` that import the assertions which it has begun to use, and drop from its
/// imports those which it has ceased to use.
std::vector<TextEdit> mend_imports(const source::File& before, const source::File& after);

}  // namespace nearmiss::fix
