#pragma once

#include <vector>

#include "source/span.hpp"

/// The comparisons that a bare assertion makes, at any depth of its statement.
namespace nearmiss::source {

struct Inequality {
  Span limit;
  Span error;
};

/// Each `<` and `>`, and the calls that stand for one.
std::vector<Inequality> limits_in(const Span& code);

/// The right side of its only comparison, if that is an exact `==`; else empty.
Span expected_in(const Span& code);

}  // namespace nearmiss::source
