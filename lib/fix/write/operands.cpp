#include "fix/write/operands.hpp"

#include <algorithm>

#include "source/file.hpp"

namespace nearmiss::fix {

using source::Span;
using source::starts_line;

TextEdit replacing(const Span& span, std::string text) {
  return {span.offset(), span.text().size(), std::move(text)};
}

std::vector<TextEdit> appending(const Span& brackets, const std::vector<std::string>& elements) {
  const source::File& file = *brackets.file;
  const std::vector<Span> present = brackets.inside().split({","});
  const Span closer = brackets.from(brackets.size() - 1);
  if (present.empty()) return {{closer.offset(), 0, join(elements, ", ")}};
  const Span& last = present.back();
  const bool has_trailing_comma = last.next().text() == ",";
  const bool has_one_to_a_line =
      std::ranges::all_of(present, starts_line) && (present.size() > 1 || has_trailing_comma);
  if (!has_one_to_a_line || !(starts_line(closer) || starts_line(present.front())))
    return {{last.end_offset(), 0, ", " + join(elements, ", ")}};

  const std::string ending(file.line_ending());
  const std::string indent(file.indent_at(last.offset()));
  const std::string lines = indent + join(elements, "," + ending + indent);
  if (!starts_line(closer)) return {{last.end_offset(), 0, "," + ending + lines}};
  // A comment after the last element stays on its line.
  std::vector<TextEdit> edits;
  if (!has_trailing_comma) edits.push_back({last.end_offset(), 0, ","});
  edits.push_back(
      {file.start_of_line(closer.offset()), 0, lines + (has_trailing_comma ? "," : "") + ending});
  return edits;
}

TextEdit chaining(const Span& expression, const std::string& link) {
  const Span dot = expression.last_tree().previous().previous();
  const source::File& file = *expression.file;
  if (dot.text() != "." || !starts_line(dot)) return {expression.end_offset(), 0, link};
  return {expression.end_offset(), 0,
          std::string(file.line_ending()).append(file.indent_at(dot.offset())) + link};
}

std::vector<TextEdit> renaming(const Span& name, const Span& brackets, std::string text) {
  const source::File& file = *name.file;
  const size_t column = brackets.offset() + 1 - file.start_of_line(brackets.offset());
  const size_t new_column = column + text.size() - name.text().size();
  std::vector<TextEdit> edits{replacing(name, std::move(text))};
  if (starts_line(brackets.inside())) return edits;
  for (size_t line = brackets.line() + 1; line <= brackets.last_line(); ++line) {
    const Span tokens = file.tokens_on(line);
    const std::string_view indent = file.indent_at(file.line_starts[line - 1]);
    if (tokens && starts_line(tokens) && indent.size() >= column && !contains(indent, "\t"))
      edits.push_back({file.line_starts[line - 1], column, std::string(new_column, ' ')});
  }
  return edits;
}

}  // namespace nearmiss::fix
