// What clang-format's common styles do with one call: its arguments fill each line, aligned with
// the bracket, or start on the next line where that takes fewer.

#include <algorithm>

#include "fix/layout.hpp"
#include "source/expression.hpp"

namespace nearmiss::fix {
namespace {

/// Each piece ends with its comma or its bracket. Empty if one of them does not fit.
std::vector<std::string> filled_lines(const std::vector<std::string>& pieces, size_t width) {
  std::vector<std::string> lines;
  for (const std::string& piece : pieces) {
    // A conditional in brackets breaks before its signs.
    const size_t question = piece.find(" ? ");
    const size_t colon = piece.rfind(" : ");
    if (piece.size() > width && piece.starts_with('(') && question < colon && colon != kNotFound) {
      lines.insert(lines.end(),
                   {piece.substr(0, question), "    " + piece.substr(question, colon - question),
                    "    " + piece.substr(colon)});
      continue;
    }
    if (piece.size() > width) return {};

    if (lines.empty() || lines.back().size() + 1 + piece.size() > width) {
      lines.push_back(piece);
    } else {
      lines.back() += " " + piece;
    }
  }
  return lines;
}

}  // namespace

std::optional<std::string> as_clang_format_prints(const source::Span& statement,
                                                  const Margins& margins, const Style& style) {
  constexpr size_t kContinuation = 4;
  const std::optional<source::Call> call = source::as_call(statement.upto(statement.find({";"})));
  const std::optional<std::string> flat = flattened(statement);
  if (!call || !flat || call->operands.empty() || margins.trailer > 0 ||
      margins.column != margins.indent.size())
    return std::nullopt;
  const std::string head = flat->substr(0, flat->find('(') + 1);
  std::vector<std::string> pieces;
  pieces.reserve(call->operands.size());
  for (const source::Operand& operand : call->operands)
    pieces.push_back(flattened(operand.whole).value_or("") + (operand.whole.next() ? "," : ");"));

  const auto lines_at = [&](size_t column) {
    return filled_lines(pieces, style.line_limit - std::min(column, style.line_limit));
  };
  const std::vector<std::string> aligned = lines_at(margins.column + head.size());
  const std::vector<std::string> below = lines_at(margins.column + kContinuation);
  if (below.empty() || contains(call->callee.text(), "(")) return std::nullopt;
  const bool is_aligned = !aligned.empty() && aligned.size() <= below.size() + 1;
  const std::string joint = margins.line_ending + margins.indent +
                            std::string(is_aligned ? head.size() : kContinuation, ' ');
  return head + (is_aligned ? join(aligned, joint) : joint + join(below, joint));
}

}  // namespace nearmiss::fix
