#pragma once

#include <optional>
#include <string>

#include "fix/choose/candidate.hpp"

/// One absolute bound that serves many values must not grow to suit the largest of them alone.
namespace nearmiss::fix {

bool is_in_a_loop(const Site& site);

/// `2e-15 * |expected|` in C++, for all the candidates' failures. Nothing if their errors do not go
/// with their values, or no operand can be written a second time.
std::optional<std::string> relative_bound(const EditCandidates& candidates);

/// Whether the candidates' bound is best kept as a floor, with a relative one beside it.
bool takes_a_relative_bound(const EditCandidates& candidates);

/// The same for an assertion that has a relative tolerance of its own.
bool should_move_its_rtol(const TracedRequest& traced);

/// Whether the request's absolute bound would stop checking the assertion's other, smaller values.
bool hides_small_values(const TracedRequest& traced);

}  // namespace nearmiss::fix
