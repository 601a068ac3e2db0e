#pragma once

#include "fix/choose/candidate.hpp"

/// Whether the source itself keeps a tolerance from the other cases of its test.
namespace nearmiss::fix {

/// Whether the author's own branch, row or entry stands between the assertion and the step.
bool is_for_some_cases(const EditCandidate& candidate);

/// Whether cases of another dtype may use this tolerance, with no variable to branch on.
bool may_serve_other_types(const EditCandidate& candidate);

/// Whether the statement is under an `if` of its function.
bool is_in_a_branch(const Span& statement);

}  // namespace nearmiss::fix
