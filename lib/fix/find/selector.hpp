#pragma once

#include <map>
#include <string>
#include <vector>

#include "fix/find/site.hpp"
#include "fix/request.hpp"

namespace nearmiss::fix {

/// The parameter or variable that holds a test's element type, and that an edit can branch on.
struct Selector {
  std::string name;  ///< Empty if the type does not vary, or nothing says which is at hand.
  Span scope;        ///< Where it can be used.
  /// Of each type that it takes, as the file has it.
  std::map<std::string, std::string> spellings;
  /// Where it is a helper's: the type that this test gives it, and the calls that give others.
  std::string type_in_helper;
  std::vector<Span> calls_for_other_types;
  bool has_unknown_types = false;
  bool is_a_parameter = false;  ///< And so may show in the id.
  bool has_a_rival = false;     ///< Another parameter takes several float types too.
  bool may_hide_types = false;  ///< There is none, though the types vary or may.
};

Selector selector_of(Project& project, const Sites& sites, const Site& site,
                     const EditRequest& request);

}  // namespace nearmiss::fix
