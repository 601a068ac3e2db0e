#include "numeric/dtype.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace nearmiss {
namespace {

struct Format {
  int mantissa_bits;
  int min_exponent;
  double largest;
};

Format format_of(Dtype dtype) {
  switch (real_part(dtype)) {
    case Dtype::f32:
      return {23, -126, std::numeric_limits<float>::max()};
    case Dtype::f16:
      return {10, -14, 65504};
    case Dtype::bf16:
      return {7, -126, 0x1.FEp127};
    case Dtype::f8:
      return {3, -6, 448};
    case Dtype::f80:
      // Values are held as doubles, so its finest step is theirs.
      return {63, -1011, std::numeric_limits<double>::max()};
    default:
      return {52, -1022, std::numeric_limits<double>::max()};
  }
}

}  // namespace

Dtype real_part(Dtype dtype) {
  if (dtype == Dtype::c64) return Dtype::f32;
  return dtype == Dtype::c128 ? Dtype::f64 : dtype;
}

bool is_narrow(Dtype dtype) {
  return epsilon(dtype) > epsilon(Dtype::f32);
}

Dtype compared_in(Dtype dtype) {
  return dtype == Dtype::f8 ? Dtype::f64 : dtype;
}

double epsilon(Dtype dtype) {
  return std::ldexp(1.0, -format_of(dtype).mantissa_bits);
}

double smallest_normal(Dtype dtype) {
  return std::ldexp(1.0, format_of(dtype).min_exponent);
}

double ulp(double value, Dtype dtype) {
  const Format format = format_of(dtype);
  const bool has_exponent = value != 0 && std::isfinite(value);
  const int exponent = has_exponent ? std::ilogb(value) : format.min_exponent;
  return std::ldexp(1.0, std::max(exponent, format.min_exponent) - format.mantissa_bits);
}

double round_to(double value, Dtype dtype) {
  if (!std::isfinite(value)) return value;
  const double step = ulp(value, dtype);
  const double rounded = std::nearbyint(value / step) * step;
  if (std::abs(rounded) <= format_of(dtype).largest) return rounded;
  return std::copysign(std::numeric_limits<double>::infinity(), value);
}

bool is_exact_in(double value, Dtype dtype) {
  return round_to(value, dtype) == value;
}

bool is_round(double value) {
  return value == std::floor(value) || odd_significand(value) < 64;
}

bool fills_f32(double value) {
  return is_exact_in(value, Dtype::f32) && odd_significand(value) > 2048 &&
         value != std::floor(value);
}

double stall_point(Dtype dtype) {
  return 2 / epsilon(dtype);
}

uint64_t odd_significand(double value) {
  if (value == 0 || !std::isfinite(value)) return 0;
  int exponent = 0;
  const auto bits = static_cast<uint64_t>(std::ldexp(std::frexp(std::abs(value), &exponent), 53));
  return bits >> static_cast<unsigned>(std::countr_zero(bits));
}

}  // namespace nearmiss
