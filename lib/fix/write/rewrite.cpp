#include "fix/write/rewrite.hpp"

#include <algorithm>

#include "fix/write/imports.hpp"
#include "fix/write/layout.hpp"
#include "fix/write/operands.hpp"

namespace nearmiss::fix {
namespace {

using source::File;
using source::Span;

/// The edits count from `start`, which is where the text stands in its file.
std::optional<std::string> with_edits(std::string_view text, size_t start,
                                      std::vector<TextEdit> edits) {
  std::ranges::stable_sort(
      edits, {}, [](const TextEdit& edit) { return std::pair(edit.offset, edit.length); });
  size_t reached = start;
  for (TextEdit& edit : edits) {
    if (edit.offset < reached) return std::nullopt;
    reached = edit.offset + edit.length;
    edit.offset -= start;
  }
  if (reached > start + text.size()) return std::nullopt;
  return apply_edits(text, edits);
}

std::unique_ptr<const File> read_again(const File& old, const File& from,
                                       std::vector<TextEdit> edits) {
  const std::optional<std::string> text = with_edits(from.text, 0, std::move(edits));
  if (!text) return nullptr;
  auto file = source::read_file(old.path, *text, old.language);
  if (!file || (*file)->outline.scopes().size() != old.outline.scopes().size() ||
      (*file)->outline.statement_count() != old.outline.statement_count())
    return nullptr;
  return std::move(*file);
}

/// An import that has grown too long gets brackets, and a line for each name.
void wrap_import(const File& file, TextEdit& edit, size_t line_limit) {
  const std::string_view line = file.line(file.line_at(edit.offset));
  if (edit.length == 0 || edit.replacement.empty() || contains(line, "(") ||
      contains(edit.replacement, "\n") ||
      line.size() - edit.length + edit.replacement.size() <= line_limit ||
      !line.starts_with("from "))
    return;
  const std::string ending(file.line_ending());
  edit.replacement = "(" + ending + "    " +
                     replace_all(edit.replacement, ", ", "," + ending + "    ") + "," + ending +
                     ")";
}

}  // namespace

std::optional<std::string> edited_statement(const Span& statement, std::vector<TextEdit> edits,
                                            size_t line_limit) {
  const std::optional<std::string> text =
      with_edits(statement.text(), statement.offset(), std::move(edits));
  return text ? laid_out(statement, *text, line_limit) : std::nullopt;
}

std::optional<EditedFile> with_statements(const File& file,
                                          const std::map<Span, std::string>& statements,
                                          size_t line_limit) {
  std::vector<TextEdit> edits;
  edits.reserve(statements.size());
  for (const auto& [statement, text] : statements) {
    TextEdit& edit = edits.emplace_back(replacing(statement, text));
    // A body that has got lines of its own takes the place of the spaces inside its braces.
    if (!is_space(text.front())) continue;
    edit.offset = statement.group().offset() + 1;
    edit.length = statement.group().text().size() - 2;
  }
  std::unique_ptr<const File> edited = read_again(file, file, std::move(edits));
  if (!edited) return std::nullopt;
  std::vector<TextEdit> imports = mend_imports(file, *edited);
  for (TextEdit& edit : imports) wrap_import(*edited, edit, line_limit);
  if (!imports.empty()) edited = read_again(file, *edited, std::move(imports));
  if (!edited) return std::nullopt;
  return EditedFile{file.path, file.text, edited->text};
}

}  // namespace nearmiss::fix
