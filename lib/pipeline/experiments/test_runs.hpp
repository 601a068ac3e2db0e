#pragma once

#include <vector>

#include "explain/culprits.hpp"
#include "pipeline/experiments/copy_runner.hpp"

namespace nearmiss {

/// All that experiments are made with.
struct ExperimentTools {
  const explain::ChangeUnderTest& subject;
  CopyRunner& runner;
  const PythonSteering& python;
  Analyser& analyser;
};

/// Runs some tests in one state after another, and reads each run against those that were measured.
class TestRuns {
 public:
  TestRuns(const ExperimentTools& tools, const std::vector<Failure>& tests)
      : tools_(tools), tests_(tests) {}

  CopyRun run(const explain::NamedState& state, const explain::RunSettings& settings);
  explain::Outcomes outcomes_in(const CopyRun& ran) const;

  /// Runs them with their noise. It is kept for the `wanted` ones, to judge other runs by.
  CopyRun measure(const explain::NamedState& state, const explain::RunSettings& settings,
                  const std::vector<bool>& wanted, const std::string& commit);
  std::vector<Run> measured() && { return std::move(measured_); }

 private:
  CopyRunner::RunRequest request_for(const explain::NamedState& state,
                                     const explain::RunSettings& settings) const;
  std::vector<Failure> cut_off_by_a_crash(const CopyRun& ran) const;
  void add_noise_of_rust(CopyRun& ran, const explain::NamedState& state,
                         explain::RunSettings settings, const std::vector<bool>& wanted);

  const ExperimentTools& tools_;
  const std::vector<Failure>& tests_;
  std::vector<Run> measured_;
};

/// Takes these tests' results out of the runs.
void forget(const std::vector<Failure>& tests, std::vector<Run>& runs);

}  // namespace nearmiss
