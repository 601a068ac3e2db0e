#pragma once

#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "fix/choose/candidate.hpp"

namespace nearmiss::fix {

/// The candidates that get one value at a step, and the test that picks their cases.
struct Branch {
  std::string condition;      ///< Empty for all remaining cases.
  EditCandidates candidates;  ///< Empty for those that keep the old value.
  EditCandidates siblings;    ///< Of the test's other assertions, which get the same figure.
};

/// Keeps an edit from the cases of a test that did not ask for it: other dtypes, other classes.
class CaseSplitter {
 public:
  /// With `is_one_type`, the user's condition has left out the types that did not fail.
  CaseSplitter(Project& project, bool is_one_type) : project_(project), is_one_type_(is_one_type) {}

  /// One branch if no condition is needed. An error if one is, and the step cannot have it.
  OrDeclined<std::vector<Branch>> branches_for(const EditCandidates& candidates);

 private:
  using Reached = std::set<std::pair<Span, std::string>>;

  std::set<source::Variant> unasking_variants_of(const EditCandidates& candidates);

  Project& project_;
  bool is_one_type_;
  std::map<std::tuple<Span, Span, KnobKind, source::Variant>, Reached> reached_;
};

}  // namespace nearmiss::fix
