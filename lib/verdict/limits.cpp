#include "verdict/limits.hpp"

#include <algorithm>
#include <cmath>

namespace nearmiss {
namespace {

/// The finer the type, the longer and worse conditioned the computations that it is used for. f32
/// and finer stay below the next coarser type's rounding, so that a value that passed through that
/// is not excused; long double has only 11 bits more than f64.
double budget_in_epsilons(Dtype dtype) {
  switch (real_part(dtype)) {
    case Dtype::f8:
      return 1;
    case Dtype::bf16:
      return 8;
    case Dtype::f16:
      return 20;
    case Dtype::f32:
    case Dtype::f80:
      return 256;
    default:
      return 10'000;
  }
}

constexpr double kEpsilonsAfterAPass = 1000;
constexpr double kMaterial = 0.01;
constexpr double kGross = 0.1;

}  // namespace

double budget(Dtype dtype, std::optional<uint64_t> terms, bool passed_before) {
  double epsilons = budget_in_epsilons(dtype);
  if (passed_before) epsilons = std::min(epsilons, kEpsilonsAfterAPass);
  const double of_terms = std::sqrt(static_cast<double>(terms.value_or(0))) * epsilon(dtype);
  return std::max(epsilons * epsilon(dtype), std::min(of_terms, kGross / 2));
}

double material_error(double budget) {
  return std::max(kMaterial, 2 * budget);
}

double gross_error(double budget) {
  return std::max(kGross, 2 * budget);
}

}  // namespace nearmiss
