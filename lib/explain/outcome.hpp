#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/report.hpp"

namespace nearmiss::explain {

/// How one test has fared in one experiment.
struct Outcome {
  enum class Kind : uint8_t {
    unknown,  ///< The build failed, say, or the run did not get to it.
    passed,
    absent,  ///< This state does not have the test, or skips it.
    failed,
  };

  Kind kind = Kind::unknown;
  std::string words;  ///< Of a failure that is not numeric, with its numbers masked.
  /// It fails as half of a change does: a name is missing, or a call does not fit.
  bool is_a_misfit = false;
  double error = 0;  ///< The largest; infinite for a NaN.
  double blur = 0;   ///< A smaller change of the error says nothing.
  Verdict verdict = Verdict::no_details;
  std::optional<double> times_noise;

  bool fails() const { return kind == Kind::failed; }
  bool is_green() const { return kind == Kind::passed || kind == Kind::absent; }
};

/// One for each of the tests that are being explained.
using Outcomes = std::vector<Outcome>;

/// The outcome of the test that has this failure in another run.
Outcome outcome_of(const Failure& sought, const Report& experiment, bool ended_well);

/// Whether both are green, or fail in the same way. Figures count only if they are steady.
bool are_alike(const Outcome& one, const Outcome& other, bool has_steady_figures);

/// Whether two runs' names are of one test. A log from elsewhere may give other folders.
bool is_the_same_test(const Failure& one, const Failure& other);

}  // namespace nearmiss::explain
