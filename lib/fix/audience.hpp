#pragma once

#include <set>
#include <vector>

#include "fix/want.hpp"

namespace nearmiss::fix {

/// A want, at one step of its way.
struct Claim {
  const Want* want;
  size_t index;

  const source::Step& step() const { return want->way.trail.steps[index]; }
};
using Claims = std::vector<Claim>;

/// What an edit at one step reaches besides the assertions that ask for it.
struct Audience {
  std::vector<Span> others;  ///< Uses that passed, or belong to tests that did not ask.
  std::vector<Span> later;   ///< Assertions further on in the failing tests, which did not run.
  std::vector<Span> beside;  ///< Other assertions of a helper that the value is given to.
  bool is_a_leap = false;    ///< The value grows too much for those to take it on trust.
  bool is_open = false;      ///< Files that were not searched may use it too.
  bool computes = false;     ///< It is passed to code that is not an assertion.
};

/// The claims are all at the same step. Without `trusts_later`, what did not run is among the
/// others.
Audience audience_of(Project& project, const Claims& claims, bool trusts_later);

/// The tests that get to these uses, through any helpers.
std::vector<const Scope*> tests_behind(Project& project, const std::vector<Span>& uses);

}  // namespace nearmiss::fix
