#pragma once

#include "model/policy.hpp"
#include "model/report.hpp"

namespace nearmiss {

/// A report with one finding per failure, each with its labels and measurements and no verdict yet.
Report gather_facts(Evidence evidence, const Policy& policy);

}  // namespace nearmiss
