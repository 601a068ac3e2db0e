#pragma once

#include <set>
#include <string>

#include "fix/planner.hpp"
#include "model/audit.hpp"

namespace nearmiss {

struct AuditChoices {
  bool tightens_defaults = false;
  bool widens = false;
  std::set<std::string> spared;  ///< Tests, without their parameters, whose tolerances stay.
};

/// Asks `lib/fix/` for the edits that the audit calls for. It writes nothing.
fix::Fixes edits_for_audit(fix::Project& project, const Audit& audit, const AuditChoices& choices,
                           const Families& families, const Policy& policy,
                           const fix::Options& options);

}  // namespace nearmiss
