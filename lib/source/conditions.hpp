#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "source/outline.hpp"

/// Which branch of the source a case of a test takes.
namespace nearmiss::source {

/// The element type that a name or a log's text stands for: "f32" for `np.float32`, `'f'` and
/// `<class 'numpy.float32'>` alike, "int64" for an integer type. Empty if it is no type.
std::string type_named(std::string_view text, Language language);
std::string type_named(const Span& span);
/// The types that its tokens name, at any depth.
std::set<std::string> types_in(const Span& span);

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
