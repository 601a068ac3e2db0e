#pragma once

#include "assertions/family.hpp"
#include "model/policy.hpp"
#include "model/report.hpp"

namespace nearmiss {

/// A report with one finding per failure, each with its labels, its measurements and what other
/// runs show of it, and no verdict yet.
Report gather_facts(Evidence evidence, const Families& families, const Policy& policy);

}  // namespace nearmiss
