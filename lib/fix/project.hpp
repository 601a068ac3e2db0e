#pragma once

#include "source/names.hpp"

namespace nearmiss::fix {

using source::Call;
using source::Scope;
using source::Span;

/// The checkout, and what has been worked out about its names.
struct Project {
  explicit Project(source::Checkout opened) : checkout(std::move(opened)), names(checkout) {}

  source::Checkout checkout;
  source::NameResolver names;
};

}  // namespace nearmiss::fix
