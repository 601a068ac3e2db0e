#pragma once

#include <optional>
#include <string>

#include "source/span.hpp"

/// Plain wrapping of an edited statement's long lines. `formatter.hpp` does better where it can.
namespace nearmiss::fix {

/// Where a statement stands.
struct StatementMargins {
  size_t column = 0;
  std::string indent;  ///< Of its line.
  size_t trailer = 0;  ///< The width of what follows it on its last line.
  std::string line_ending;
};

/// The text to put for `old`. Nothing if `edited` is not a well-formed statement.
std::optional<std::string> laid_out(const source::Span& old, const std::string& edited,
                                    size_t line_limit);

}  // namespace nearmiss::fix
