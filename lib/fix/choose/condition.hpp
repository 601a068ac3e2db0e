#pragma once

#include <string>
#include <string_view>

#include "fix/choose/candidate.hpp"

/// Conditional expressions, and the user's own condition for the job that needs the edits.
namespace nearmiss::fix {

/// `then if condition else otherwise`, in any of the languages.
std::string conditional(std::string_view condition, std::string_view then,
                        std::string_view otherwise, Language language);

/// A test that holds where both do. Either may be empty.
std::string both_of(std::string_view users, std::string_view ours, Language language);

/// Whether the condition asks about the element type, and so tells a test's dtypes apart.
bool asks_for_a_type(std::string_view condition);

/// The condition, if the candidate's step still lacks it; empty if an earlier edit has written it.
OrDeclined<std::string> condition_to_write(Project& project, std::string_view condition,
                                           const EditCandidate& candidate);

}  // namespace nearmiss::fix
