#pragma once

#include <vector>

#include "fix/find/selector.hpp"

namespace nearmiss::fix {

/// The cases that run through one statement of a test, as far as an edit must tell them apart.
struct Cases {
  Selector selector;
  std::vector<source::Variant> variants;  ///< All of them. An empty type is any other.
  size_t lists = 0;          ///< Of `parametrize` and of fixtures, whose rows pytest combines.
  bool has_several = false;  ///< By parameters or classes, whatever their types.
};

Cases cases_of(Project& project, const Sites& sites, const Site& site, const EditRequest& request);

/// The variant that asks.
source::Variant variant_of(const Cases& cases, const Sites& sites, const EditRequest& request);

/// Whether a case of the same test may have passed in the request's run.
bool may_have_passing_cases(const Cases& cases, const EditRequest& request);

}  // namespace nearmiss::fix
