#pragma once

#include <span>
#include <string>
#include <vector>

#include "explain/culprits.hpp"

/// That a test fails on the base too is known only if the base is what ran. A stale build, an
/// installed library or an earlier miss makes any two states look alike.
namespace nearmiss::explain {

/// Whether the answer relies on two states behaving alike, as they also would with a stale build.
bool needs_proof(const Experiment& experiment, const Outcome& on_the_base);

/// Both are empty if the answer stands.
struct Doubt {
  std::optional<RunSettings> better_settings;  ///< In this one, the base does differ.
  std::string complaint;                       ///< Why it cannot be proved.
};

struct ProofSetting {
  const ChangeUnderTest& subject;
  RunSettings settings;
  std::function<Outcomes(const NamedState&, const RunSettings&)> run;
  bool tests_are_in_python = false;
  /// Our modules have started with Python, and would have seen changed code come from elsewhere.
  bool python_is_watched = false;
};

std::vector<Doubt> prove(const ProofSetting& setting, std::span<const SoughtTest> tests);

}  // namespace nearmiss::explain
