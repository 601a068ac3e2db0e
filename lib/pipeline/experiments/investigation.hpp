#pragma once

#include <string>
#include <vector>

#include "explain/proof.hpp"
#include "pipeline/experiments/test_runs.hpp"

namespace nearmiss {

/// What experiments have shown of one failing test.
struct Answer {
  Experiment experiment;
  bool has_passed = false;  ///< In a run with the whole change.
  explain::Doubt doubt;
};

struct Answers {
  std::vector<Answer> of_tests;
  std::vector<Run> measured;  ///< The runs to judge them against.
  std::vector<std::string> warnings;
};

/// Runs the tests again with the change and without it, and searches for what tells the two apart.
/// Those that do not fail again are `elsewhere`, or `not_run_here` if they were not seen to pass.
Result<Answers> investigate(const ExperimentTools& tools, const std::vector<Failure>& tests,
                            const explain::RunSettings& settings);

}  // namespace nearmiss
