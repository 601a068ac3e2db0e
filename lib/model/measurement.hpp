#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/comparison.hpp"

/// The labels of a failure, and the sizes of its errors.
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
  /// It is only a word in a job's or a file's name, where `a10` or `ampere` can mean anything.
  bool accelerator_is_a_guess = false;
};

struct Observed {
  std::optional<double> max_abs;
  std::optional<double> max_rel;
  std::optional<double> ulps;
  std::optional<uint64_t> mismatched;
  std::optional<uint64_t> total;
};

struct InferredDtype {
  Dtype dtype;
  DtypeSource source;
  bool is_a_guess = false;  ///< It is only an everyday word in a name, such as `half`.
};

/// What shows that a failure does not come from a change to the code, the strongest first.
enum class SameCode : uint8_t {
  user_says_so,
  passed_at_this_commit,  ///< In the baseline.
  passes_elsewhere,
  runs_differ,
  packaged_release,  ///< A distribution builds a version that its authors have released.
};

/// The format whose rounding a comparison is held to.
struct Precision {
  Dtype dtype = Dtype::f64;
  /// Empty where it is assumed: it is then the finest that the test's tolerance implies.
  std::optional<DtypeSource> source;
  Dtype coarsest = Dtype::f64;  ///< What it may be instead, if it is assumed.
};

/// What an error is measured against.
enum class ScaleBasis : uint8_t {
  shown,     ///< Values in the log, or a relative error that it prints.
  unit,      ///< The log shows none, and they are taken to be about 1.
  sum,       ///< The same for the terms of a sum, whose results are larger.
  residual,  ///< The value is compared with 0, and what cancelled is taken to be about 1.
};

/// The difference as a share of the data's size. Where that size is in doubt, the error is
/// rounding only by the strict figure, and a bug only by the lenient one.
struct ScaledError {
  double strict = 0;
  double lenient = 0;
  ScaleBasis scale_basis = ScaleBasis::shown;
  // Of the data; 0 where each element is held to its own.
  double typical_size = 0;
  double largest_size = 0;
};

/// Another platform's rounding moved 96 of 100 results by at most this many times their noise.
inline constexpr double kWithinNoise = 4;

/// An error beside the one that the same comparison had in a run that passed.
struct Movement {
  double before = 0;
  double now = 0;
  double distance = 0;          ///< The least by which it has moved.
  double slack = 0;             ///< Printed digits may hide this much more.
  std::optional<double> noise;  ///< How far rounding moves it; empty if that was not measured.
  double size = 0;              ///< Of the data; 0 if that is not known.
  Dtype dtype = Dtype::f64;     ///< The coarsest that is known to be at work.
  bool is_relative = false;
  bool is_unseeded = false;
  bool has_the_same_tolerance = false;
  /// Something besides this figure has moved by more than rounding moves it.
  bool has_moved_otherwise = false;
  /// If it may be any of several comparisons: the most by any of them, or 0 if one has no noise.
  std::optional<double> most_times_noise;
  /// The next platform's error may be this many times the present one.
  double room_for_noise = 1;
  std::string branch;  ///< Of the earlier run.

  double times_noise() const { return noise ? distance / *noise : HUGE_VAL; }
  /// The error is far above its noise, as against a reference of few digits, and has not changed.
  bool is_the_same_result() const {
    const double blur = slack + 4 * noise.value_or(epsilon(dtype) * size);
    return !is_unseeded && !has_moved_otherwise && !most_times_noise &&
           std::abs(now - before) <= blur && distance <= blur && 25 * blur < before;
  }
};

/// The size of a comparison's error, by each measure that the log allows.
struct Measurement {
  Observed observed;
  /// The largest absolute error, or the most that equal printed digits can hide.
  std::optional<double> absolute;
  /// The largest error of an element against its own magnitude; for NMSE, its square root.
  std::optional<double> relative;
  /// The magnitude of a typical element, if enough of them are printed.
  std::optional<double> scale;
  std::optional<double> mismatched_share;
  bool is_scalar = false;

  Precision precision;
  std::optional<ScaledError> error;
  /// How many times the tolerance would have to grow under its own rule; infinite if it is exact.
  std::optional<double> over;
  bool explains_failure = true;  ///< Else the figures pass the rule, and so were misread.
  bool has_explicit_zero_atol = false;

  std::optional<Movement> movement;
  bool lacks_counterpart = false;  ///< The baseline has a record, and this comparison is not in it.
  /// The share of the error by which rounding moves it in the failing code itself.
  std::optional<double> own_noise;
};

}  // namespace nearmiss
