#pragma once

#include <optional>
#include <string>

#include "fix/style.hpp"

/// Lays out an edited statement as the file's formatter would. No formatter is run: that would
/// execute what a checkout names.
namespace nearmiss::fix {

/// Where a statement stands.
struct Margins {
  size_t column = 0;
  std::string indent;  ///< Of its line.
  size_t trailer = 0;  ///< The width of what follows it on its last line.
  std::string line_ending;
};

/// The text to put for `old`. Nothing if `edited` is not a well-formed statement.
std::optional<std::string> laid_out(const source::Span& old, const std::string& edited,
                                    const Style& style);

// Each of these gives the whole statement as its formatter prints it, or nothing for a shape that
// it has no model of.
std::optional<std::string> as_rustfmt_prints(const source::Span& statement, const Margins& margins,
                                             const Style& style);
std::optional<std::string> as_clang_format_prints(const source::Span& statement,
                                                  const Margins& margins, const Style& style);

/// The tokens on one line. Nothing if a comment or a string of several lines is among them.
std::optional<std::string> flattened(const source::Span& span);

}  // namespace nearmiss::fix
