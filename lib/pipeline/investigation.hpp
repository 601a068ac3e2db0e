#pragma once

#include <string>
#include <vector>

#include "explain/culprits.hpp"
#include "pipeline/copy_runner.hpp"

namespace nearmiss {

/// What experiments have shown of some failing tests.
struct Answers {
  std::vector<Experiment> experiments;  ///< One for each test.
  std::vector<bool> has_passed;         ///< The same: in a run with the whole change.
  std::vector<Run> measured;            ///< The runs to judge them against.
  std::vector<std::string> warnings;
  std::string unproven;  ///< Why some are `copy_not_used`.
};

struct Investigation {
  const explain::Subject& subject;
  CopyRunner& runner;
  const PythonSteering& python;
  Analyser& analyser;
};

/// Runs the tests again with the change and without it, and searches for what tells the two apart.
/// Those that do not fail again are `elsewhere`, or `not_run_here` if they were not seen to pass.
Result<Answers> investigate(const Investigation& with, const std::vector<Failure>& tests,
                            bool runs_the_others_too);

}  // namespace nearmiss
