#pragma once

#include <vector>

#include "fix/find/knobs.hpp"

/// Where the log's line fits several places, the values that it shows can tell them apart.
namespace nearmiss::fix {

/// Where some rows of a table hold a value that the log shows, the others are not meant.
std::vector<source::Derivation> in_logged_rows(std::vector<source::Derivation> ways,
                                               const Comparison& comparison);

/// Of several sites, one that compares a literal which the log does not show is not it.
std::vector<Site> with_logged_values(Project& project, const source::TracedCase& which,
                                     std::vector<Site> sites, const Comparison& comparison,
                                     const Syntax& syntax);

}  // namespace nearmiss::fix
