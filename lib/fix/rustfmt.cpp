// What rustfmt does with calls and chains of methods, from its `overflow.rs` and `chains.rs`.

#include <algorithm>

#include "fix/layout.hpp"
#include "source/expression.hpp"

namespace nearmiss::fix {
namespace {

using source::Span;
using Printed = std::optional<std::string>;

/// The root of `a.b().c()`, then each link with its dot.
std::vector<Span> links_of(const Span& expression) {
  std::vector<Span> links{expression.upto(0)};
  for (const Span& tree : expression.trees()) {
    const bool is_operator =
        tree.is(source::TokenKind::mark) && !is_one_of(tree.text(), {".", "::", "!", "?"});
    if ((is_operator && tree.begin > expression.begin) || tree.text() == "as") return {expression};
    if (tree.text() == ".") links.push_back(tree);
    links.back().end = tree.end;
  }
  return links;
}

class RustPrinter {
 public:
  RustPrinter(const Margins& margins, const Style& style) : margins_(margins), style_(style) {}

  Printed statement(const Span& whole) const {
    const size_t tail = whole.last_tree().text() == ";" ? 1 : 0;
    const Span code = whole.upto(whole.size() - tail);
    const size_t equals = code.find({"="});
    const size_t indent = margins_.indent.size();
    Printed text;
    if (equals == kNotFound) {
      text = expression(code, margins_.column, indent, tail);
    } else if (const Printed head = flattened(code.upto(equals + 1))) {
      const Span value = code.from(equals + 1);
      const size_t column = margins_.column + head->size() + 1;
      const Printed below = on_one_line(value, indent + kIndent, tail);
      const bool moves_down = below && !on_one_line(value, column, tail);
      text = moves_down ? below : expression(value, column, indent, tail);
      if (text) text = *head + (moves_down ? line_at(indent + kIndent) : " ") + *text;
    }
    return text ? Printed(*text + std::string(tail, ';')) : text;
  }

 private:
  static constexpr size_t kIndent = 4;

  std::string line_at(size_t indent) const {
    return margins_.line_ending + std::string(indent, ' ');
  }

  static size_t width_of(const Span& span) { return flattened(span).value_or("").size(); }

  /// Whether no list or chain in it is too wide for one line, wherever that starts.
  bool is_narrow(const Span& span) const {
    if (links_of(span).size() > 2 && width_of(span) > style_.list_limit) return false;
    return std::ranges::all_of(span.trees(), [&](const Span& tree) {
      const std::vector<Span> elements = tree.inside().split({","});
      const bool is_wide = elements.size() > 1 &&
                           width_of(elements.front().through(elements.back())) > style_.list_limit;
      return !is_wide &&
             std::ranges::all_of(elements, [&](const Span& it) { return is_narrow(it); });
    });
  }

  Printed on_one_line(const Span& span, size_t column, size_t tail) const {
    Printed text = flattened(span);
    return text && column + text->size() + tail <= style_.line_limit && is_narrow(span)
               ? text
               : std::nullopt;
  }

  Printed expression(const Span& span, size_t column, size_t indent, size_t tail) const {
    if (Printed text = on_one_line(span, column, tail)) return text;
    const std::vector<Span> links = links_of(span);
    if (links.size() == 1) return with_operands_below(span, indent);
    // The last call's arguments go below the whole chain, unless a line of its own would hold them.
    const Span brackets = span.last_tree();
    const Span head = span.upto(brackets.begin - span.begin + 1);
    const bool head_fits = links.size() == 2 || width_of(head) <= style_.list_limit;
    if (head_fits && column + width_of(head) <= style_.line_limit &&
        !on_one_line(links.back(), indent + kIndent, tail))
      return with_operands_below(span, indent);
    Printed text = on_one_line(links.front(), column, 0);
    for (const Span& link : std::span(links).subspan(1)) {
      const size_t own_tail = link == links.back() ? tail : 0;
      Printed own = on_one_line(link, indent + kIndent, own_tail);
      if (!own) own = with_operands_below(link, indent + kIndent);
      if (!text || !own) return std::nullopt;
      const bool hugs_short_root = column + text->size() <= indent + kIndent;
      *text += (hugs_short_root ? "" : line_at(indent + kIndent)) + *own;
    }
    return text;
  }

  Printed with_operands_below(const Span& call, size_t indent) const {
    const Span brackets = call.last_tree();
    Printed text = brackets.is_group("(") && brackets.inside()
                       ? flattened(call.upto(brackets.begin - call.begin + 1))
                       : std::nullopt;
    const std::vector<Span> operands = brackets.inside().split({","});
    for (const Span& operand : operands) {
      const Printed own = expression(operand, indent + kIndent, indent + kIndent, 1);
      if (!text || !own) return std::nullopt;
      // A macro may not accept a trailing comma, so it keeps what it has.
      const bool has_comma = brackets.previous().text() != "!" || operand.next().text() == ",";
      *text += line_at(indent + kIndent) + *own + (has_comma ? "," : "");
    }
    return text ? Printed(*text + line_at(indent) + ")") : text;
  }

  const Margins& margins_;
  const Style& style_;
};

}  // namespace

std::optional<std::string> as_rustfmt_prints(const Span& statement, const Margins& margins,
                                             const Style& style) {
  if (!flattened(statement)) return std::nullopt;
  return RustPrinter(margins, style).statement(statement);
}

}  // namespace nearmiss::fix
