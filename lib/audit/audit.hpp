#pragma once

#include "assertions/family.hpp"
#include "model/audit.hpp"
#include "model/policy.hpp"
#include "source/checkout.hpp"

namespace nearmiss {

/// Several records of one commit count as one, and the worst of them decides. The checkout is read
/// for comments that silence a finding.
Audit audit_records(Evidence evidence, const Families& families, const Policy& policy,
                    source::Checkout& checkout);

}  // namespace nearmiss
