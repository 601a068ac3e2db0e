#pragma once

#include "model/audit.hpp"

namespace nearmiss {

/// Fills in all that follows from its cases' margins: what it allows and needs, and its flaw.
void weigh_margins(AuditedAssertion& audited);

}  // namespace nearmiss
