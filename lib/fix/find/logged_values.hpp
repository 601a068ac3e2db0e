#pragma once

#include <vector>

#include "fix/find/knobs.hpp"

/// Where the log's line fits several places, the values that it shows can tell them apart.
namespace nearmiss::fix {

/// Where some rows of a table hold a value that the log shows, the others are not meant.
std::vector<source::EvaluatedTrail> in_logged_rows(std::vector<source::EvaluatedTrail> ways,
                                                   const Comparison& comparison);

/// Where there are several sites, drops those that compare a literal which the log does not show.
std::vector<Site> with_logged_values(Project& project, const source::TracedCase& which,
                                     std::vector<Site> sites, const Comparison& comparison,
                                     const Syntax& syntax);

}  // namespace nearmiss::fix
