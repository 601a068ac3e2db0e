#pragma once

#include <optional>
#include <string>

#include "source/outline.hpp"

/// Which branch of the source a case of a test takes.
namespace nearmiss::source {

/// What tells one case of a test from the others.
struct Variant {
  const Scope* type_of_self = nullptr;  ///< The class that it runs in.
  std::string element_type;             ///< Empty if it is unknown.

  auto operator<=>(const Variant&) const = default;
};

/// Whether the condition holds for the case. Only tests of its element type or its class are known.
std::optional<bool> holds_for(const Span& condition, const Variant& variant);
/// Whether the case takes this branch of an `if`.
std::optional<bool> holds_for(const Scope& branch, const Variant& variant);

}  // namespace nearmiss::source
