#pragma once

#include <map>
#include <optional>
#include <vector>

#include "evidence/recorded_tests.hpp"
#include "model/facts.hpp"

namespace nearmiss {

/// What records add to a failed comparison.
struct RecordedFacts {
  std::optional<Dtype> dtype;
  bool is_of_the_baseline = false;  ///< The dtype is that of code which passed.
  double size = 0;
  std::optional<Movement> movement;
  bool lacks_counterpart = false;
  /// Without a recorder: the share of its error by which rounding moves it.
  std::optional<double> own_noise;
};

/// The recordings of today's runs and of the baseline.
class RecordedRuns {
 public:
  explicit RecordedRuns(const Evidence& evidence);

  bool empty() const { return earlier_.empty() && own_.empty(); }

  /// `measured` is what the log alone shows.
  RecordedFacts facts_on(const FailureFacts& test, const Comparison& comparison,
                         const Measurement& measured) const;

  /// The tests that pass in both, though a result has moved far beyond its noise; the worst first.
  std::vector<Drift> drift() const;

  /// Why the baseline's record says less than its user may expect.
  std::vector<std::string> warnings(const std::vector<FailureFacts>& tests) const;

 private:
  std::vector<const RecordedTest*> passes_of(std::string_view test) const;

  const Evidence& evidence_;
  RecordedTests earlier_;
  std::string branch_;
  std::map<const Run*, RecordedTests> own_;
};

}  // namespace nearmiss
