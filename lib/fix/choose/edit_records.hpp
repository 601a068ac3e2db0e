#pragma once

#include <vector>

#include "fix/choose/chooser.hpp"
#include "fix/edit.hpp"

namespace nearmiss::fix {

/// The edits of one statement as plain records, with no pointers into the parsed file.
std::vector<Edit> edits_in_statement(const Span& statement,
                                     const std::vector<const ChosenEdit*>& all_chosen);

}  // namespace nearmiss::fix
