#pragma once

#include <optional>
#include <vector>

#include "model/report.hpp"

namespace nearmiss {

/// The size of a comparison's error, by each yardstick that the log allows.
struct Measurement {
  Observed observed;

  /// The printed elements that visibly differ, whether or not they are known to have failed.
  std::vector<Pair> differing;
  /// The largest absolute error, or the most that equal printed digits can hide.
  std::optional<double> absolute;
  /// The largest error of an element against its own magnitude; for NMSE, its square root.
  std::optional<double> relative;
  /// The magnitude of a typical element, if enough of them are printed.
  std::optional<double> scale;
  /// The largest error against that magnitude, or against the element's own where that is larger.
  std::optional<double> at_scale;
  std::optional<double> mismatched_share;
  /// The worst error as a multiple of what the assertion allowed.
  std::optional<double> times_allowed;
  bool is_scalar = false;
};

Measurement measure(const Comparison& comparison, std::optional<Dtype> dtype);

}  // namespace nearmiss
