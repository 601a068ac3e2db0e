#pragma once

#include <string>
#include <vector>

#include "assertions/spelling.hpp"
#include "fix/choose/branches.hpp"
#include "support/text_edit.hpp"

/// How the source changes at one step, once it is decided that it should.
namespace nearmiss::fix {

struct SourceChange {
  Span place;
  std::vector<TextEdit> edits;
  std::vector<std::string> appended;  ///< Elements for the end of `place`, which is then brackets.
  std::string description;
  /// How many times the knob of each branch grows.
  std::vector<double> factors;
  bool is_relative = false;  ///< It scales an absolute bound by the value at hand.
};

/// With a condition, the change holds only where that does.
OrDeclined<SourceChange> change_for(Project& project, std::vector<Branch> branches,
                                    const std::string& condition);

}  // namespace nearmiss::fix
