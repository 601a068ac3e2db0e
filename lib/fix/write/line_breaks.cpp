#include "fix/write/line_breaks.hpp"

#include <optional>
#include <tuple>
#include <utility>

#include "source/expression.hpp"
#include "support/unicode.hpp"

namespace nearmiss::fix {
namespace {

using source::File;
using source::Span;

size_t column_of(const File& file, size_t offset) {
  const size_t start = file.start_of_line(offset);
  return display_width(printable(std::string_view(file.text).substr(start, offset - start)));
}

size_t depth_of(const Span& token) {
  size_t depth = 0;
  for (Span group = token.group(); group; group = group.group()) ++depth;
  return depth;
}

bool starts_a_branch(const Span& token) {
  return is_one_of(token.text(), {"if", "else"});
}

/// The indent for a new line that starts at this token. Nothing if no line should start there.
std::optional<std::string> indent_for(const Span& token) {
  const File& file = *token.file;
  const Span group = token.group();
  if (!group || group.is_group("<") || token.end == group.end) return std::nullopt;
  const Span first = group.inside();
  const std::string indent(file.indent_at(first.offset()));
  if (token.begin == first.begin) {
    // Lines below would be aligned with a bracket that nothing follows.
    if (group.line() != group.last_line()) return std::nullopt;
    return indent + (indent.starts_with('\t') ? "\t" : "    ");
  }
  if (token.previous().text() != "," && !starts_a_branch(token)) return std::nullopt;
  return indent +
         std::string(column_of(file, first.offset()) - display_width(printable(indent)), ' ');
}

/// The best break is in the fewest brackets, is between operands, and lets the rest fit, in that
/// order. Of equals, it is the last.
std::optional<TextEdit> break_line(const File& file, size_t line, size_t trailer, size_t limit) {
  const Span tokens = file.tokens_on(line);
  const size_t width = display_width(printable(file.line(line))) + trailer;
  std::optional<TextEdit> best;
  std::tuple<size_t, bool, bool> best_cost;
  for (size_t i = 1; i < tokens.size(); ++i) {
    const Span token = tokens.from(i).upto(1);
    const size_t end = tokens.upto(i).end_offset();
    if (column_of(file, end) > limit) break;
    const std::optional<std::string> indent = indent_for(token);
    const size_t column = column_of(file, token.offset());
    if (!indent || indent->size() >= column) continue;
    const std::tuple cost(depth_of(token), starts_a_branch(token),
                          indent->size() + width - column > limit);
    if (best && cost > best_cost) continue;
    best = {end, token.offset() - end, *indent};
    best_cost = cost;
  }
  return best;
}

/// Python breaks a line only inside brackets, so an assigned choice gets some first.
std::vector<TextEdit> bracket_a_choice(const File& statement) {
  const Span all = statement.all();
  if (statement.language != Language::python || statement.line_starts.size() > 1) return {};
  const size_t sign = all.upto(all.find({"if"})).find_last({"=", "return"});
  const Span value = sign == kNotFound ? Span{} : all.from(sign + 1).upto(all.size() - sign - 2);
  if (!value || !source::as_conditional(value)) return {};
  return {{value.offset(), 0, "("}, {value.end_offset(), 0, ")"}};
}

}  // namespace

std::vector<size_t> long_lines(const File& statement, const StatementMargins& margins,
                               size_t line_limit) {
  std::vector<size_t> lines;
  const size_t count = statement.line_starts.size();
  for (size_t line = 1; line <= count; ++line) {
    if (display_width(printable(statement.line(line))) + (line == count ? margins.trailer : 0) >
        line_limit)
      lines.push_back(line);
  }
  return lines;
}

std::vector<TextEdit> break_long_lines(const File& statement, const StatementMargins& margins,
                                       size_t line_limit) {
  std::vector<TextEdit> edits;
  for (const size_t line : long_lines(statement, margins, line_limit)) {
    if (std::vector<TextEdit> brackets = bracket_a_choice(statement); !brackets.empty())
      return brackets;
    const size_t trailer = line == statement.line_starts.size() ? margins.trailer : 0;
    if (std::optional<TextEdit> edit = break_line(statement, line, trailer, line_limit)) {
      edit->replacement.insert(0, margins.line_ending);
      edits.push_back(std::move(*edit));
    }
  }
  return edits;
}

}  // namespace nearmiss::fix
