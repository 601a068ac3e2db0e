#pragma once

#include <optional>
#include <string_view>

#include "numeric/dtype.hpp"

namespace nearmiss {

/// The dtype that one word stands for in any framework, in any case: "float16", "fp16", "half".
/// Plain "float" is f32, as in C and torch.
std::optional<Dtype> dtype_named(std::string_view word);

/// The name that Python's array libraries share: "float16".
std::string_view python_name(Dtype dtype);

/// "half", "single" or "double", by the size of one component.
std::string_view precision_name(Dtype dtype);

}  // namespace nearmiss
