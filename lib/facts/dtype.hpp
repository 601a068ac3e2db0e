#pragma once

#include <optional>

#include "model/evidence.hpp"
#include "model/policy.hpp"

namespace nearmiss {

struct InferredDtype {
  Dtype dtype;
  DtypeSource source;
};

/// The type in which the failure's values were computed, from the strongest evidence there is.
std::optional<InferredDtype> infer_dtype(const Failure& failure, const Policy& policy);

/// Whether values of unknown type have the coarse steps of f16 or bf16. It falls short of a dtype.
bool looks_half_precision(const Comparison& comparison);

}  // namespace nearmiss
