#include "numeric/dtype_names.hpp"

#include <array>

#include "support/text.hpp"

namespace nearmiss {

std::optional<Dtype> dtype_named(std::string_view word) {
  const std::string name = lower(word);
  if (is_one_of(name, {"f16", "fp16", "float16", "half", "mlfloat16", "complex32", "chalf"}))
    return Dtype::f16;
  if (is_one_of(name, {"bf16", "bfloat16", "bfp16", "bfloat"})) return Dtype::bf16;
  if (is_one_of(name, {"f32", "fp32", "float32", "float", "tf32"})) return Dtype::f32;
  if (is_one_of(name, {"f64", "fp64", "float64", "double"})) return Dtype::f64;
  if (is_one_of(name, {"c64", "complex64", "cfloat"})) return Dtype::c64;
  if (is_one_of(name, {"c128", "complex128", "cdouble"})) return Dtype::c128;
  if (is_one_of(name, {"f80", "longdouble", "clongdouble", "float96", "float128", "complex192",
                       "complex256"}))
    return Dtype::f80;
  if (is_one_of(name, {"f8", "fp8", "mxfp8"}) ||
      starts_with_any(name, {"float8", "e4m3", "e5m2", "f8e", "fp8e"})) {
    return Dtype::f8;
  }
  return std::nullopt;
}

std::string_view python_name(Dtype dtype) {
  constexpr auto kNames =
      std::to_array<std::string_view>({"float64", "float32", "float16", "bfloat16", "float8_e4m3fn",
                                       "complex64", "complex128", "longdouble"});
  return kNames.at(static_cast<size_t>(dtype));
}

std::string_view precision_name(Dtype dtype) {
  if (epsilon(dtype) <= epsilon(Dtype::f64)) return "double";
  return real_part(dtype) == Dtype::f32 ? "single" : "half";
}

}  // namespace nearmiss
