#pragma once

#include <cstddef>

#include "source/checkout.hpp"

namespace nearmiss::fix {

/// How a file's formatter, or its author, lays out code.
struct Style {
  size_t line_limit = 0;
  /// A list that takes several lines starts on a new one, as black and rustfmt have it. Else its
  /// lines are aligned with its bracket.
  bool is_block = false;
};

/// From the formatter's configuration, where the checkout has one, and from the file's habits.
Style style_of(source::Checkout& checkout, const source::File& file);

}  // namespace nearmiss::fix
