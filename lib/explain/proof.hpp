#pragma once

#include <span>
#include <string>
#include <vector>

#include "explain/culprits.hpp"
#include "model/evidence.hpp"

/// That nothing differs between two states says something only if the command runs the copy's code.
/// So that code is spoilt, and the tests must notice.
namespace nearmiss::explain {

struct SpoiltState {
  NamedState state;
  std::string complaint;  ///< What it means if a test fails as ever.
};

/// One for each kind of code that may matter to these tests. `python_is_watched` says that any
/// changed module from outside the copy would have been noticed.
std::vector<SpoiltState> spoilt_states(const Subject& subject, std::span<const Failure> tests,
                                       bool python_is_watched);

/// Whether the answer rests on a difference that was not seen.
bool needs_proof(const Experiment& experiment, const Outcome& on_the_base);

}  // namespace nearmiss::explain
