#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/comparison.hpp"

/// What is known of a failure, with no opinion on it.
namespace nearmiss {

/// How much rounding an op can pile up, least first.
enum class OpKind : uint8_t {
  elementwise,
  unknown,
  accumulating,  ///< Sums, products, norms, solvers and gradients.
  matmul,        ///< Those that a GPU runs on tensor cores.
};

/// Unknown parts are empty.
struct Platform {
  std::string label;
  std::string os;
  std::string arch;
  std::string accelerator;
};

struct Observed {
  std::optional<double> max_abs;
  std::optional<double> max_rel;
  std::optional<double> ulps;
  std::optional<uint64_t> mismatched;
  std::optional<uint64_t> total;
};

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

}  // namespace nearmiss
