#pragma once

#include <optional>

#include "assertions/family.hpp"
#include "fix/rerun/history.hpp"
#include "model/facts.hpp"

namespace nearmiss::fix {

/// The evidence with the tolerances that its assertions had before any edit. Repeated loosening
/// would make any error look like a near miss, so each round is also judged by this. Nothing if no
/// edited assertion is among the failures.
std::optional<Evidence> evidence_before_edits(const EditRounds& rounds, Project& project,
                                              const Facts& facts, const Families& families);

}  // namespace nearmiss::fix
