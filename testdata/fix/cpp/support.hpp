#pragma once

#include <cmath>
#include <cstdlib>

inline constexpr double kInHeader = 2e-16;

// The value, a few roundings off.
template <class T>
T Rounded(T value, int steps = 6) {
  for (int i = 0; i < steps; ++i) value = std::nextafter(value, T(9));
  return value;
}

// The value, or with a regression that the test must go on noticing.
template <class T>
T Guarded(T value, double by) {
  return std::getenv("REGRESSION") ? static_cast<T>(value + by) : value;
}
