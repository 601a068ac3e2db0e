#pragma once

#include <cstddef>

#include "support/result.hpp"

namespace nearmiss {

/// How much of one log has to be kept, over all its jobs.
struct Tally {
  size_t jobs = 0;
  // A failing test may be mentioned under both kinds of name.
  size_t full_names = 0;
  size_t short_names = 0;
  size_t mentions = 0;
  size_t assertions = 0;
  size_t passes = 0;
  size_t text_bytes = 0;
  size_t open_text_bytes = 0;  ///< In blocks that have not ended yet.

  /// The limit that it is past, if any.
  MaybeError refusal() const;
};

}  // namespace nearmiss
