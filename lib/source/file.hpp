#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "source/outline.hpp"
#include "source/span.hpp"
#include "support/result.hpp"

namespace nearmiss::source {

/// A source file as a token tree. Spans point to it, so it stays where it was made.
struct File {
  std::string path;  ///< From the root, with forward slashes.
  std::string text;
  Language language = Language::python;
  std::vector<Token> tokens;
  std::vector<size_t> line_starts;
  Outline outline;

  Span all() const { return {this, 0, tokens.size()}; }
  /// Lines count from 1.
  size_t line_at(size_t offset) const;
  size_t start_of_line(size_t offset) const { return line_starts[line_at(offset) - 1]; }
  /// The text of a line, without its end.
  std::string_view line(size_t number) const;
  /// The white space that starts the line of this offset.
  std::string_view indent_at(size_t offset) const;
  /// The tokens that start on a line.
  Span tokens_on(size_t number) const;
  std::string_view line_ending() const;
};

/// By the name's extension.
std::optional<Language> language_of(std::string_view path);

Result<std::unique_ptr<const File>> read_file(std::string path, std::string text,
                                              Language language);

/// Whether nothing but white space stands before it on its line.
bool starts_line(const Span& span);

}  // namespace nearmiss::source
