#include "fix/write/layout.hpp"

#include <algorithm>

#include "fix/write/line_breaks.hpp"
#include "source/expression.hpp"
#include "support/lists.hpp"
#include "support/text_edit.hpp"
#include "support/unicode.hpp"

namespace nearmiss::fix {
namespace {

using source::File;
using source::Span;
using source::TokenKind;

/// A statement by itself, in the columns that it has in its file.
std::unique_ptr<const File> snippet_of(const std::string& text, const StatementMargins& margins,
                                       Language language) {
  auto file = source::read_file(
      "", margins.indent + std::string(margins.column - margins.indent.size(), ' ') + text,
      language);
  return file ? std::move(*file) : nullptr;
}

Span statement_in(const File& snippet) {
  const Span all = snippet.all();
  return all.has(all.size() - 1, TokenKind::line_end) ? all.upto(all.size() - 1) : all;
}

/// What brackets alone do not show: an empty operand, a keyword twice, one by position after one by
/// keyword, a line that ends outside all brackets.
size_t count_faults(const Span& statement) {
  size_t faults = 0;
  for (size_t i = 0; i < statement.size(); ++i)
    faults += statement.has(i, TokenKind::line_end) ? 1 : 0;
  for (const source::Call& call : source::calls_in(statement)) {
    std::vector<std::string_view> keywords;
    for (const source::Operand& operand : call.operands) {
      const bool is_misplaced = operand.keyword.empty() ? !keywords.empty() && operand.stars == 0
                                                        : has_item(keywords, operand.keyword);
      faults += !operand.value || is_misplaced ? 1 : 0;
      if (!operand.keyword.empty()) keywords.push_back(operand.keyword);
    }
  }
  return faults;
}

StatementMargins margins_of(const Span& statement) {
  const File& file = *statement.file;
  const std::string_view last = file.line(statement.last_line());
  const size_t end = statement.end_offset() - file.start_of_line(statement.end_offset());
  return {statement.offset() - file.start_of_line(statement.offset()),
          std::string(file.indent_at(statement.offset())),
          display_width(printable(last.substr(std::min(end, last.size())))),
          std::string(file.line_ending())};
}

std::optional<std::string> laid_out_within(const StatementMargins& margins, const Span& old,
                                           const std::string& edited, size_t line_limit) {
  const auto before = snippet_of(std::string(old.text()), margins, old.language());
  auto after = snippet_of(edited, margins, old.language());
  if (!before || !after || count_faults(statement_in(*after)) > count_faults(statement_in(*before)))
    return std::nullopt;

  // A statement that was too long already is not the edit's to tidy.
  if (!long_lines(*before, margins, line_limit).empty()) return edited;
  constexpr int kMostPasses = 6;
  for (int pass = 0; pass < kMostPasses; ++pass) {
    const std::vector<TextEdit> breaks = break_long_lines(*after, margins, line_limit);
    if (breaks.empty()) break;
    auto broken = snippet_of(apply_edits(after->text, breaks).substr(margins.column), margins,
                             old.language());
    if (!broken || count_faults(statement_in(*broken)) > count_faults(statement_in(*after))) break;
    after = std::move(broken);
  }
  return after->text.substr(margins.column);
}

}  // namespace

std::optional<std::string> laid_out(const Span& old, const std::string& edited, size_t line_limit) {
  const StatementMargins margins = margins_of(old);
  const Span block = old.group();
  const bool is_one_line_body =
      block.is_group("{") && block.inside() == old && block.line() == block.last_line();
  const auto overflows = [&](std::string_view text) {
    return margins.column + text.size() + margins.trailer > line_limit;
  };
  if (!is_one_line_body || overflows(old.text()) || !overflows(edited))
    return laid_out_within(margins, old, edited, line_limit);
  // A body that no longer fits between its braces gets lines of its own.
  const std::string indent = margins.indent + (old.language() == Language::cpp ? "  " : "    ");
  const std::optional<std::string> text =
      laid_out_within({indent.size(), indent, 0, margins.line_ending}, old, edited, line_limit);
  return text ? std::optional(margins.line_ending + indent + *text + margins.line_ending +
                              margins.indent)
              : text;
}

}  // namespace nearmiss::fix
