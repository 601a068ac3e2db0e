#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "source/file.hpp"
#include "support/text_edit.hpp"

namespace nearmiss::fix {

struct EditedFile {
  std::string path;  ///< From the root.
  std::string before;
  std::string after;
};

/// A statement with these edits made and its lines laid out. Nothing if the edits overlap, or the
/// result is not well formed.
std::optional<std::string> edited_statement(const source::Span& statement,
                                            std::vector<TextEdit> edits, size_t line_limit);

/// The file with other texts for some statements, and the imports that those need. Nothing if the
/// result does not read as the same statements in the same scopes.
std::optional<EditedFile> with_statements(const source::File& file,
                                          const std::map<source::Span, std::string>& statements,
                                          size_t line_limit);

}  // namespace nearmiss::fix
