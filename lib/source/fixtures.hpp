#pragma once

#include <string_view>
#include <vector>

#include "source/names.hpp"

/// pytest's fixtures, which give a test the values of its parameters.
namespace nearmiss::source {

bool is_fixture(const Scope& function);

/// The fixture of this name that a test or another fixture gets; null if the checkout has none.
const Scope* fixture_for(NameResolver& names, const Scope& user, std::string_view name,
                         const Scope* type_of_self);

/// What it returns or yields.
std::vector<Span> results_of(const Scope& fixture);

/// The list of values that its `request.param` takes; empty if it has none.
Span params_of(const Scope& fixture);

}  // namespace nearmiss::source
