#pragma once

#include <optional>

#include "model/evidence.hpp"
#include "model/facts.hpp"
#include "model/policy.hpp"

namespace nearmiss {

/// The dtypes that words give, apart from what the assertion printed.
struct NamedDtypes {
  std::optional<Dtype> declared;         ///< By the configuration.
  std::optional<InferredDtype> of_test;  ///< By its arguments, parameters or name.
  std::optional<Dtype> of_file;
};

NamedDtypes named_dtypes(const Failure& failure, const Policy& policy);

}  // namespace nearmiss
