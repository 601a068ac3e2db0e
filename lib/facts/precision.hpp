#pragma once

#include <optional>

#include "model/facts.hpp"

namespace nearmiss {

/// The least share of a type's epsilon that a test of that type may ask for, and pass by luck.
inline constexpr double kLeastAskedEpsilons = 1.0 / 8;

/// The relative error that the tolerance allows; empty if it is unknown or asks for equality.
std::optional<double> asked_accuracy(const Comparison& comparison);
/// The same at the size of the values that failed, however small they are.
std::optional<double> asked_at_own_size(const Comparison& comparison);

/// No test of a type can have passed while it asked for much less than the type's last place.
bool is_too_coarse_for(const Comparison& comparison, Dtype dtype);

/// Two values of a narrow type are a whole number of its steps apart. In f64, a difference that
/// large has many more bits.
bool is_in_steps_of(const Comparison& comparison, Dtype dtype);

/// The dtype's precision, or else the finest that the tolerance implies.
Precision precision_of(const Comparison& comparison, const std::optional<InferredDtype>& dtype,
                       OpKind op);

}  // namespace nearmiss
