#pragma once

#include <cstdint>
#include <optional>

#include "numeric/dtype.hpp"

/// Where rounding ends and a bug begins. Errors are shares of the data's size.
namespace nearmiss {

/// A miss is near up to this many times over. Maintainers' own changes after a new platform are of
/// this size.
inline constexpr double kNearMiss = 4;
/// Where the same code passes on another platform, a wrong constant or formula is ruled out.
inline constexpr double kNearMissIfItPassesElsewhere = 10;
/// An author may be two decades too strict, and narrowly missed on top of that. Past this, the
/// tolerance contradicts the result.
inline constexpr double kFarOver = 100 * kNearMiss;
/// Conditioning may cost one more digit than the budget allows.
inline constexpr double kFarBudgets = 10;
/// Data that the log does not show may be this much larger than is assumed.
inline constexpr double kUnseenScale = 100;
/// What one sum of large terms can leave of a result that cancels.
inline constexpr double kFewRoundings = 8;
/// A test's arrays seldom have more elements. Their mean shows this little of one that is wrong.
inline constexpr double kMostElements = 1e7;
/// Rounding costs about as many epsilons in every dtype. This many times more is no chance.
inline constexpr double kAcrossPrecisions = 30;
/// Errors within this factor of each other may be one bug, met with other inputs.
inline constexpr double kAlikeErrors = 30;
/// Mismatches this rare are the tail of the errors that all elements have.
inline constexpr double kRareShare = 1e-3;
/// Rounding errors spread around zero, so where the worst is a near miss, many are not over at all.
inline constexpr double kShiftedShare = 1 - 1 / kNearMiss;
inline constexpr uint64_t kFewestForAShare = 4;
/// The worst of this many rounding errors is several times a typical one.
inline constexpr uint64_t kManyElements = 32;

/// Another platform's rounding moved 2 in 100 results by more than this many times their noise, and
/// most bugs moved them a million times as far.
inline constexpr double kBeyondNoise = 40;
/// Authors move a tolerance by whole decades, and often one more than is needed.
inline constexpr double kMostRoom = 100;
/// An error that is made of rounding moves by a good part of itself with the direction.
inline constexpr double kSteadyError = 0.01;

/// The error that a precision explains. It grows with the root of the number of terms, as a random
/// walk does.
double budget(Dtype dtype, std::optional<uint64_t> terms = {});
/// The same for the worst of many results of an op that adds or solves.
double budget_of_sums(Dtype dtype, std::optional<uint64_t> terms = {});
/// The same with room for conditioning. It excuses only where the code is known to be the same, and
/// an error is called a bug only past it.
double wide_budget(Dtype dtype, std::optional<uint64_t> terms = {});

/// Past this, an error matters to a user of the result, however near the miss.
double material_error(double budget);

/// The largest error that noise may excuse. In half precision it can be as large as a small bug.
double most_that_noise_excuses(Dtype dtype, double budget);

/// Past this, an error is a bug whatever the tolerance.
double gross_error(double budget);

}  // namespace nearmiss
