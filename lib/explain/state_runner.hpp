#pragma once

#include <functional>

#include "change/files.hpp"
#include "explain/outcome.hpp"

namespace nearmiss::explain {

/// How the tests are run. The defaults are quickest. Each option shows a difference that they can
/// hide.
struct RunSettings {
  bool runs_all_tests = false;
  bool goes_past_misses = false;
  change::Rebuild rebuild = change::Rebuild::what_changed;

  auto operator<=>(const RunSettings&) const = default;
};

/// A test that fails at the end of a change.
struct SoughtTest {
  size_t number = 0;  ///< Its place in each `Outcomes`.
  Outcome before;
  Outcome after;
  bool has_steady_figures = true;  ///< It fails by the same amount in every run.
};

/// How a search has the tests run in a state of its choice.
template <class State>
struct StateRunner {
  /// Once the time is up, every outcome is unknown.
  std::function<Outcomes(const State&)> run;
  std::function<bool()> is_time_up = [] { return false; };
  /// Whether runs are few and quick enough for one that only makes sure.
  std::function<bool()> has_a_run_to_spare = [] { return false; };
};

}  // namespace nearmiss::explain
