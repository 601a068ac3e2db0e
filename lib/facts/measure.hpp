#pragma once

#include <optional>

#include "model/facts.hpp"

namespace nearmiss {

Measurement measure(const Comparison& comparison, std::optional<Dtype> dtype);

}  // namespace nearmiss
