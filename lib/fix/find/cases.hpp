#pragma once

#include <map>
#include <string>
#include <vector>

#include "fix/find/site.hpp"
#include "fix/request.hpp"

namespace nearmiss::fix {

/// The cases that run through one statement of a test, as far as an edit must tell them apart.
struct Cases {
  /// The parameter or loop variable that holds the element type; empty if that does not vary.
  std::string selector;
  Span selector_scope;  ///< Where it can be used.
  std::map<std::string, std::string>
      spellings;                          ///< Of each type that it takes, as the file has it.
  std::vector<source::Variant> variants;  ///< All of them. An empty type is any other.
  /// Where the selector is a helper's: the type that this test gives it, and the calls that give
  /// others.
  std::string type_in_helper;
  std::vector<Span> calls_for_other_types;
  bool is_by_parameter = false;      ///< The selector is one, and so may show in the id.
  bool has_second_selector = false;  ///< Another parameter takes several float types too.
  bool may_hide_types = false;       ///< Types vary, or may, and no selector says which is at hand.
  bool has_several = false;          ///< By parameters or classes, whatever their types.
};

Cases cases_of(Project& project, const Sites& sites, const Site& site, const EditRequest& request);

/// The variant that asks.
source::Variant variant_of(const Cases& cases, const Sites& sites, const EditRequest& request);

/// Whether a case of the same test may have passed in the request's run.
bool may_have_passing_cases(const Cases& cases, const EditRequest& request);

}  // namespace nearmiss::fix
