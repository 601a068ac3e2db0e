#pragma once

#include "assertions/family.hpp"
#include "model/facts.hpp"
#include "model/policy.hpp"

namespace nearmiss {

/// Each failure with its labels, its measurements and what other runs show of it. The evidence
/// is what `with_distinct_runs` returns.
Facts gather_facts(std::shared_ptr<const Evidence> evidence, const Families& families,
                   const Policy& policy);

}  // namespace nearmiss
