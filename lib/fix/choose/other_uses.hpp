#pragma once

#include <vector>

#include "fix/choose/candidate.hpp"

namespace nearmiss::fix {

/// What an edit at one step reaches besides the assertions that ask for it.
struct OtherUses {
  std::vector<Span> others;  ///< Uses that passed, or belong to tests that did not ask.
  std::vector<Span> later;   ///< Assertions further on in the failing tests, which did not run.
  std::vector<Span> in_same_helper;   ///< Other assertions of a helper that the value is given to.
  bool is_a_large_step = false;       ///< The value grows too much for those to take it on trust.
  bool may_have_unseen_uses = false;  ///< Files that were not searched may use it too.
  bool computes = false;              ///< It is passed to code that is not an assertion.
};

/// All candidates are at one place. With `trusts_later`, the assertions after the failing one go in
/// `later`, and otherwise in `others`.
OtherUses other_uses_of(Project& project, const EditCandidates& candidates, bool trusts_later);

/// The tests that get to these uses, through any helpers.
std::vector<const Scope*> tests_behind(Project& project, const std::vector<Span>& uses);

}  // namespace nearmiss::fix
