#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/report.hpp"

namespace nearmiss::explain {

/// The error of one failed assertion.
struct Miss {
  double error = 0;     ///< Infinite for a NaN.
  double blur = 0;      ///< A smaller change of the error says nothing.
  double relative = 0;  ///< Of the worst element; 0 if that is not known.
};

/// How one test has fared in one experiment.
struct Outcome {
  enum class Kind : uint8_t {
    unknown,  ///< The build failed, say, or the run did not get to it.
    passed,
    absent,  ///< This state does not have the test, or skips it.
    failed,
  };

  Kind kind = Kind::unknown;
  std::vector<Miss> misses;  ///< The largest first.
  // These three are of a failure that is not numeric.
  std::string message;
  std::string pattern;  ///< The message's start, with its numbers masked.
  bool is_an_exception = false;
  Verdict verdict = Verdict::no_details;
  std::optional<double> times_noise;

  bool fails() const { return kind == Kind::failed; }
  bool is_green() const { return kind == Kind::passed || kind == Kind::absent; }
  double error() const { return misses.empty() ? 0 : misses.front().error; }
};

/// One for each of the tests that are being explained.
using Outcomes = std::vector<Outcome>;

/// The outcome of the test that has this failure in another run.
Outcome outcome_of(const Failure& sought, const Report& experiment, bool ended_well);

/// Whether both are green, or fail in the same way. Figures that are not steady must be far apart
/// to differ.
bool are_alike(const Outcome& one, const Outcome& other, bool has_steady_figures);

/// Random input seldom spreads an error further than this factor.
inline constexpr double kSpreadOfChance = 1000;

/// Whether the run tells nothing of the test: it did not run, or raised an exception that the whole
/// change does not.
bool says_nothing(const Outcome& outcome, const Outcome& with_the_whole_change);

}  // namespace nearmiss::explain
