#pragma once

#include <vector>

#include "fix/find/traced_request.hpp"

namespace nearmiss::fix {

/// A place where a requested tolerance could be edited: one step of its trail.
struct EditCandidate {
  const TracedRequest* traced;
  size_t index;

  const source::Step& step() const { return traced->way.trail.steps[index]; }
};
using EditCandidates = std::vector<EditCandidate>;

}  // namespace nearmiss::fix
