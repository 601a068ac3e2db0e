#pragma once

#include <cstddef>

#include "source/checkout.hpp"

namespace nearmiss::fix {

/// How long a file's lines may be: by the formatter's or linter's configuration, where the checkout
/// has one, or else by the file's habit.
size_t line_limit_of(source::Checkout& checkout, const source::File& file);

}  // namespace nearmiss::fix
