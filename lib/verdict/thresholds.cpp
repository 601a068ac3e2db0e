#include "verdict/thresholds.hpp"

namespace nearmiss {
namespace {

// In public bug reports, rounding mostly stays under 1e-3 relative, or 2% in half precision, and
// most bugs are 3% off or more. The rest follows from each type's epsilon.
// clang-format off
//                             |-------------- relative -------------|  |----------- absolute ----------|
//                              element general accum.  narrow  bug     residue small   accum.  narrow large

// f64 stays below f32's epsilon, so that a result computed in f32 by mistake is not excused.
constexpr Thresholds kF64     {"f64",  1e-9,   1e-8,   1e-8,   1e-3,   0.03,   1e-11,  1e-9,   1e-9,   1e-4,  1e-4};
// Seventeen digits show that the comparison ran in f64, but not that the computation did.
constexpr Thresholds kF64Seen {"f64",  1e-5,   1e-5,   1e-4,   2e-3,   0.03,   1e-7,   1e-6,   1e-6,   1e-3,  1e-5};
constexpr Thresholds kF32     {"f32",  2.5e-4, 1e-3,   1e-3,   5e-3,   0.03,   2e-5,   1e-3,   1e-3,   0.03,  0.05};
// An unknown type is held to f32's limits, unless the test's own tolerance is that of a half type.
constexpr Thresholds kUnknown {"",     1e-3,   1e-3,   1e-3,   2e-2,   0.03,   2e-5,   1e-3,   1e-3,   0.05,  0.1};
// 10 and 20 ULPs. A sum of a few dozen unit values reaches 20, where one ULP is 0.016.
constexpr Thresholds kF16     {"f16",  1e-2,   2e-2,   2e-2,   3e-2,   0.05,   2e-3,   8e-3,   0.08,   0.1,   0.25};
constexpr Thresholds kHalf    {"half precision",
                                       1e-2,   2e-2,   2e-2,   3e-2,   0.05,   2e-3,   8e-3,   0.07,   0.1,   0.25};
// One ULP is up to 0.8%, so a few of them already look like a small bug.
constexpr Thresholds kBf16    {"bf16", 2e-2,   3e-2,   6e-2,   6e-2,   0.1,    1.6e-2, 0.0625, 0.5,    0.5,   1};
// One ULP.
constexpr Thresholds kF8      {"f8",   0.13,   0.13,   0.13,   0.25,   0.3,    0.06,   0.125,  0.25,   0.5,   1};
// clang-format on

}  // namespace

double Thresholds::rounding_limit(OpKind kind) const {
  if (kind == OpKind::elementwise) return elementwise;
  return kind == OpKind::unknown ? general : accumulating;
}

double Thresholds::absolute_limit(OpKind kind) const {
  return kind >= OpKind::accumulating ? small_accumulating : small;
}

const Thresholds& thresholds_for(const std::optional<InferredDtype>& dtype, bool looks_half) {
  if (!dtype) return looks_half ? kHalf : kUnknown;
  switch (real_part(dtype->dtype)) {
    case Dtype::f32:
      return kF32;
    case Dtype::f16:
      return kF16;
    case Dtype::bf16:
      return kBf16;
    case Dtype::f8:
      return kF8;
    default:
      return dtype->source == DtypeSource::values ? kF64Seen : kF64;
  }
}

}  // namespace nearmiss
