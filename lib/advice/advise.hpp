#pragma once

#include <vector>

#include "advice/plan.hpp"
#include "assertions/family.hpp"
#include "model/policy.hpp"
#include "model/report.hpp"

namespace nearmiss {

/// Adds a suggestion to each judged assertion that may have one, or else the reason why not.
void advise(std::vector<Finding>& findings, const Families& families, const Policy& policy);

/// The suggestion for one assessment alone, for a caller who has seen the source: its comparison
/// may have a tolerance that the log lacked, and only one knob may be within reach.
std::optional<Suggestion> advise_anew(const Finding& finding, Assessment assessment,
                                      const Families& families, const Policy& policy,
                                      std::optional<Move> only = {});

}  // namespace nearmiss
