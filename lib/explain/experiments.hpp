#pragma once

#include <functional>

#include "explain/outcome.hpp"

namespace nearmiss::explain {

/// A test that fails at the end of a change, and not so at its start.
struct SoughtTest {
  size_t number = 0;  ///< Its place in each `Outcomes`.
  Outcome before;
  Outcome after;
  bool has_steady_figures = true;  ///< It fails by the same amount in every run.
};

/// How a search has the tests run in a state of its choice.
template <class State>
struct Experiments {
  /// Once the time is up, every outcome is unknown.
  std::function<Outcomes(const State&)> run;
  std::function<bool()> is_time_up = [] { return false; };
  /// Whether runs are few and quick enough for one that only makes sure.
  std::function<bool()> has_a_run_to_spare = [] { return false; };
};

}  // namespace nearmiss::explain
