#pragma once

#include <functional>
#include <vector>

#include "model/evidence.hpp"

namespace nearmiss {

/// Brings a run of a saved report up to date. The first releases stored its gaps as sentences among
/// its warnings.
void migrate(Run& run);

/// The first releases stored no fingerprints. Such a run gives way to the log that it was read
/// from, if that is among the runs, and hands it what the log cannot say.
void replace_by_their_logs(std::vector<Run>& runs,
                           const std::function<bool(const Run&, const Run&)>& may_share_a_machine);

}  // namespace nearmiss
