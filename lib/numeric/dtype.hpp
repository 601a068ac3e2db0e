#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "support/names.hpp"

namespace nearmiss {

/// f80 is long double, real or complex, as x86 has it.
enum class Dtype : uint8_t { f64, f32, f16, bf16, f8, c64, c128, f80 };

template <>
struct EnumNames<Dtype> {
  static constexpr auto kAll =
      std::to_array<std::string_view>({"f64", "f32", "f16", "bf16", "f8", "c64", "c128", "f80"});
};

/// The type of one component: a complex64 has the precision of an f32.
Dtype real_part(Dtype dtype);

/// Whether the type is coarser than f32.
bool is_narrow(Dtype dtype);

/// The type in which frameworks compare such values: f8 has no arithmetic, and is widened.
Dtype compared_in(Dtype dtype);

/// The distance from 1 to the next larger value. f8 is taken to be e4m3.
double epsilon(Dtype dtype);

/// Below this, values are evenly spaced and lose digits.
double smallest_normal(Dtype dtype);

/// The spacing of the type's values at this magnitude.
double ulp(double value, Dtype dtype);

/// The nearest value of the type, ties to even; infinite past its range.
double round_to(double value, Dtype dtype);

bool is_exact_in(double value, Dtype dtype);

/// Whole, or with so few bits that it is exact in nearly every type.
bool is_round(double value);

/// Whether the value is an f32 with too many bits to be a round number. An f64 is one by chance
/// once in 500 million times.
bool fills_f32(double value);

/// The first whole number at which adding 1 changes nothing: 2048 in f16.
double stall_point(Dtype dtype);

/// The odd m for which |value| = m * 2^k; 0 for zero and non-finite values.
uint64_t odd_significand(double value);

}  // namespace nearmiss
