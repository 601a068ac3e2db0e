#include "fix/write/line_breaks.hpp"

#include <algorithm>

#include "source/expression.hpp"
#include "support/lists.hpp"
#include "support/unicode.hpp"

namespace nearmiss::fix {
namespace {

using source::File;
using source::Span;
using source::starts_line;
using source::TokenKind;
using Edits = std::vector<TextEdit>;

class LineBreaker {
 public:
  LineBreaker(const File& file, size_t line, const StatementMargins& margins, const Style& style)
      : file_(file),
        tokens_(file.tokens_on(line)),
        margins_(margins),
        style_(style),
        indent_(file.indent_at(file.line_starts[line - 1])),
        inner_(indent_ + (indent_.starts_with('\t') ? "\t" : "    ")) {
    if (tokens_.has(tokens_.size() - 1, TokenKind::line_end)) --tokens_.end;
  }

  Edits edits() const {
    if (!tokens_) return {};
    Edits found = style_.is_block ? in_blocks() : at_a_comma();
    if (found.empty()) found = around_a_value();
    if (found.empty() && !style_.is_block) found = after_a_bracket();
    return found;
  }

 private:
  size_t column_of(size_t offset) const { return offset - file_.start_of_line(offset); }

  /// Puts a line's end in the place of the space before a token.
  TextEdit breaking_before(const Span& token, const std::string& indent) const {
    const size_t end = file_.all().upto(token.begin).end_offset();
    return {end, token.offset() - end, margins_.line_ending + indent};
  }

  static Span closer_of(const Span& group) { return group.from(group.size() - 1); }

  Edits one_to_a_line(const Span& list, const std::string& indent) const {
    Edits edits;
    const std::vector<Span> elements = list.split({","});
    for (const Span& element : std::span(elements).subspan(1))
      edits.push_back(breaking_before(element, indent));
    const bool takes_comma =
        file_.language == Language::python || list.group().previous().text() != "!";
    if (elements.back().end == list.end && takes_comma)
      edits.push_back({list.end_offset(), 0, ","});
    return edits;
  }

  /// The last brackets that open and close on this line and hold something.
  Span last_group() const {
    Span last;
    for (size_t i = 0; i < tokens_.size(); ++i) {
      const Span tree = tokens_.tree(i);
      if (!tokens_.holds(tree) || tree.size() <= 2 || tree.is_group("<")) continue;
      last = tree;
      i += tree.size() - 1;
    }
    return last;
  }

  /// As black does: the last brackets open, and if that is not enough each element gets a line.
  Edits in_blocks() const {
    const Span outer = tokens_.group();
    if (outer && outer.inside() == tokens_ && tokens_.split({","}).size() > 1)
      return one_to_a_line(tokens_, indent_);
    const Span group = last_group();
    if (outer && tokens_.split({","}).size() > 1) return at_a_comma();
    if (!group || source::as_conditional(value()) || source::as_arithmetic(value())) return {};
    const bool is_literal = !source::call_with(group) && group.inside().split({","}).size() > 1;
    Edits edits{breaking_before(group.inside(), inner_)};
    if (is_literal && file_.language == Language::python) {
      Edits elements = one_to_a_line(group.inside(), inner_);
      move_to_end(edits, elements);
    }
    edits.push_back(breaking_before(closer_of(group), indent_));
    return edits;
  }

  /// The line's expression, without the `name =` before it and the comma after it.
  Span value() const {
    Span value = tokens_.upto(tokens_.find({",", ";"}));
    const size_t lead = value.upto(value.find({"if"})).find_last({"=", ":", "return"});
    if (lead != kNotFound) value = value.from(lead + 1);
    for (const Span& tree : value.trees()) {
      if (!tokens_.holds(tree)) return {};
    }
    return value;
  }

  /// Python needs brackets around an expression that takes several lines.
  Edits around_a_value() const {
    const Span whole = value();
    if (file_.language != Language::python ||
        !(source::as_conditional(whole) || source::as_arithmetic(whole)))
      return {};
    const bool is_aligned = tokens_.group() && !style_.is_block;
    if (whole.begin > tokens_.begin && !is_aligned) {
      return {{whole.offset(), 0, "(" + margins_.line_ending + inner_},
              {whole.end_offset(), 0, margins_.line_ending + indent_ + ")"}};
    }
    Edits edits;
    for (const Span& tree : tokens_.group() ? whole.trees() : std::vector<Span>{}) {
      if (tree.text() == "else" || (tree.text() == "if" && !is_aligned))
        edits.push_back(breaking_before(
            tree, is_aligned ? std::string(column_of(whole.offset()), ' ') : indent_));
    }
    return edits;
  }

  /// Breaks after the last comma that fits, of those in the fewest brackets.
  Edits at_a_comma() const {
    Span best;
    for (size_t i = 0; i + 1 < tokens_.size(); ++i) {
      const Span comma = tokens_.from(i).upto(1);
      const Span group = comma.group();
      if (comma.text() != "," || !group || group.is_group("<") || !comma.next() ||
          column_of(comma.end_offset()) > style_.line_limit)
        continue;
      // Another comma of an outer list may follow past the limit.
      const Span rest = group.inside().from(comma.end - group.begin - 1);
      const Span next = rest.upto(rest.find({","}));
      const bool fits = next.line() != next.last_line() ||
                        column_of(group.inside().offset()) + next.text().size() < style_.line_limit;
      const bool is_outer =
          !best || group.holds(best.group()) || !best.group().holds(tokens_.last_tree());
      if (fits && is_outer &&
          column_of(std::min(group.end_offset(), tokens_.end_offset())) + margins_.trailer >=
              style_.line_limit - 1)
        best = comma;
    }
    if (!best) return {};
    const Span first = best.group().inside();
    return {breaking_before(best.next(),
                            starts_line(first)
                                ? std::string(file_.indent_at(first.offset()))
                                : indent_.substr(0, indent_.find(' ')) +
                                      std::string(column_of(first.offset()) -
                                                      std::min(indent_.find(' '), indent_.size()),
                                                  ' '))};
  }

  Edits after_a_bracket() const {
    const Span group = last_group();
    if (!group || column_of(group.offset()) < inner_.size()) return {};
    return {breaking_before(group.inside(), inner_)};
  }

  const File& file_;
  Span tokens_;
  const StatementMargins& margins_;
  const Style& style_;
  std::string indent_;
  std::string inner_;
};

}  // namespace

std::vector<size_t> long_lines(const File& statement, const StatementMargins& margins,
                               const Style& style) {
  std::vector<size_t> lines;
  const size_t count = statement.line_starts.size();
  for (size_t line = 1; line <= count; ++line) {
    if (display_width(printable(statement.line(line))) + (line == count ? margins.trailer : 0) >
        style.line_limit)
      lines.push_back(line);
  }
  return lines;
}

Edits break_long_lines(const File& statement, const StatementMargins& margins, const Style& style) {
  Edits all;
  for (const size_t line : long_lines(statement, margins, style)) {
    Edits edits = LineBreaker(statement, line, margins, style).edits();
    move_to_end(all, edits);
  }
  return all;
}

}  // namespace nearmiss::fix
