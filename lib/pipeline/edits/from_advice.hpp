#pragma once

#include "fix/planner.hpp"
#include "model/report.hpp"

namespace nearmiss {

struct AdviceEdits {
  fix::Fixes fixes;
  Patch patch;
};

/// Asks `lib/fix/` for the edits that the report's advice calls for. It writes nothing.
AdviceEdits edits_for_advice(fix::Project& project, const Report& report, const Families& families,
                             const Policy& policy, const fix::Options& options);

/// With no remarks yet.
fix::NewTolerance as_new_tolerance(const Suggestion& suggestion);

}  // namespace nearmiss
