#pragma once

#include <optional>
#include <string_view>

#include "assertions/values.hpp"

/// Whether a failed equality is a matter of numbers.
namespace nearmiss {

/// An exact comparison of two values' texts, if they differ in their floats alone or are arrays of
/// integers. A few integers in a row are taken for a shape. No `family` has a tolerance for
/// strings.
std::optional<Comparison> compare_exactly(std::string_view actual, std::string_view expected,
                                          std::string_view family, Digits digits = {});

/// The same for two values that GoogleTest has printed.
std::optional<Comparison> compare_streamed(std::string_view actual, std::string_view expected);

/// The same as `compare_exactly`, only if some floats are seen to differ.
std::optional<Comparison> compare_floats_exactly(std::string_view actual, std::string_view expected,
                                                 std::string_view family);

/// An exact comparison of two numbers, if either is a float.
std::optional<Comparison> compare_scalars(const Scalar& actual, const Scalar& expected,
                                          std::string_view family);

}  // namespace nearmiss
