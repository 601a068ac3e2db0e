#pragma once

#include <cmath>
#include <optional>

#include "numeric/printed.hpp"

/// Running maxima of errors. NaN counts as the largest, so that it never hides behind a number.
namespace nearmiss {

inline bool is_worse(double figure, double than) {
  return !std::isnan(than) && (std::isnan(figure) || figure > than);
}

inline void update_max(std::optional<double>& maximum, std::optional<double> figure) {
  if (figure && (!maximum || is_worse(*figure, *maximum))) maximum = figure;
}

/// Returns whether the figure became the maximum.
inline bool update_max(std::optional<Printed>& maximum, const std::optional<Printed>& figure) {
  const bool rises = figure && (!maximum || is_worse(figure->value, maximum->value));
  if (rises) maximum = figure;
  return rises;
}

}  // namespace nearmiss
