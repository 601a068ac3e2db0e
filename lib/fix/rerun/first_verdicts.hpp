#pragma once

#include "model/report.hpp"

namespace nearmiss::fix {

/// `start` has the same failures as `now`, judged against the tolerances before any edit. Each
/// assertion gets the graver of its two verdicts, and advice only if it has that in both.
Conclusions held_to_start(const Conclusions& now, const Conclusions& start);

}  // namespace nearmiss::fix
