#pragma once

#include <optional>

#include "model/evidence.hpp"
#include "model/facts.hpp"
#include "model/policy.hpp"

namespace nearmiss {

/// What some words say of the dtype. They can name several, as of a mixed-precision op.
struct NamedDtype {
  Dtype narrowest;
  Dtype finest = narrowest;
  DtypeSource source = DtypeSource::name;
  bool is_everyday_word = false;  ///< As in "half angle".
  bool is_type_suffix = false;    ///< As macros add it to a name: `Norm_float_3`.
};

/// The dtypes that words give, apart from what the assertion printed.
struct NamedDtypes {
  std::optional<NamedDtype> declared;  ///< By the configuration.
  std::optional<NamedDtype> of_test;   ///< By its arguments, parameters or name.
  std::optional<NamedDtype> of_file;
};

NamedDtypes named_dtypes(const Failure& failure, const Policy& policy);

}  // namespace nearmiss
