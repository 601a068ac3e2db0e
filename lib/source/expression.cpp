#include "source/expression.hpp"

#include <algorithm>

#include "numeric/dtype_names.hpp"
#include "numeric/printed.hpp"

namespace nearmiss::source {
namespace {

bool is_keyword(std::string_view word) {
  return is_one_of(word, {"if", "elif", "else", "in", "not", "and", "or", "is", "assert", "return",
                          "for", "while", "with", "lambda", "import", "yield", "await", "switch"});
}

bool is_joint(const Span& tree) {
  return is_one_of(tree.text(), {".", "::", "->"});
}

/// Whether a sign after this tree stands between two operands.
bool ends_a_value(const Span& tree) {
  return tree && !tree.is(TokenKind::mark) && !is_keyword(tree.text());
}

/// The start of `a.b(c)[d].e`, given `e`.
Span start_of_chain(const Span& name) {
  Span first = name;
  for (Span tree = name.previous(); tree; tree = tree.previous()) {
    const bool joins = is_joint(first) || first.has(0, TokenKind::open)
                           ? ends_a_value(tree) || is_joint(tree)
                           : is_joint(tree);
    if (!joins || tree.is(TokenKind::line_end) || tree.is_group("{")) break;
    first = tree;
  }
  return first;
}

Operand operand_of(const Span& whole) {
  if (whole.language() == Language::cpp) return {whole, {}, whole};
  if (whole.has(0, TokenKind::name) && whole[1] == "=") return {whole, whole[0], whole.from(2)};
  if (whole.language() == Language::python && whole[0].starts_with('*'))
    return {whole, {}, whole.from(1), whole[0].size()};
  return {whole, {}, whole};
}

std::optional<Binary> split_at_last(const Span& span, Literals signs) {
  std::optional<Binary> found;
  Span previous;
  for (const Span& tree : span.trees()) {
    if (tree.is(TokenKind::mark) && is_one_of(tree.text(), signs) && ends_a_value(previous))
      found = {span.through(previous), tree, span.from(tree.end - span.begin)};
    previous = tree;
  }
  return found;
}

/// `float(x)`, `T(x)`, `static_cast<T>(x)`, and Rust's `x.iter()`.
Span operand_of_cast(const Span& span) {
  const std::optional<Call> call = as_call(span);
  if (!call) return {};
  const std::string_view name = call->name.text();
  if (span.language() == Language::rust)
    return is_one_of(name, {"iter", "into_iter", "copied", "cloned"}) ? call->qualifier() : Span{};
  if (call->operands.size() != 1) return {};
  const bool is_cast =
      dtype_named(name) ||
      is_one_of(name, {"static_cast", "T", "TypeParam", "TestType", "Scalar", "Real", "dtype",
                       "asarray", "array", "tuple", "list", "ValuesIn"});
  return is_cast ? call->operands.front().whole : Span{};
}

}  // namespace

Span Call::qualifier() const {
  return name.begin > callee.begin ? callee.upto(name.begin - callee.begin - 1) : Span{};
}

const Operand* Call::by_keyword(std::string_view keyword) const {
  const auto found = std::ranges::find(operands, keyword, &Operand::keyword);
  return keyword.empty() || found == operands.end() ? nullptr : &*found;
}

const Operand* Call::by_position(size_t position) const {
  size_t next = 0;
  for (const Operand& operand : operands) {
    if (operand.stars > 1 || !operand.keyword.empty()) break;
    if (operand.stars == 0 && next == position) return &operand;
    next += operand.stars == 0 ? 1 : 2;
  }
  return nullptr;
}

std::optional<Call> call_with(const Span& brackets) {
  if (!brackets.is_group("(")) return std::nullopt;
  Span name = brackets.previous();
  if (name.is_group("<")) name = name.previous();
  if (brackets.language() == Language::rust && is_one_of(name.text(), {"!", "::"}))
    name = name.previous();
  if (!name.is(TokenKind::name) || is_keyword(name.text())) return std::nullopt;
  Call call{start_of_chain(name).through(name), name, brackets};
  for (const Span& operand : brackets.inside().split({","}))
    call.operands.push_back(operand_of(operand));
  return call;
}

std::optional<Call> as_call(const Span& span) {
  std::optional<Call> call = call_with(span.last_tree());
  return call && call->whole() == span ? call : std::nullopt;
}

std::vector<Call> calls_in(const Span& span) {
  std::vector<Call> calls;
  std::vector<Span> queue{span};
  for (size_t next = 0; next < queue.size(); ++next) {
    for (const Span& tree : queue[next].trees()) {
      if (tree.size() > 2) queue.push_back(tree.inside());
      if (std::optional<Call> call = call_with(tree)) calls.push_back(std::move(*call));
    }
  }
  return calls;
}

std::optional<Conditional> as_conditional(const Span& span) {
  if (!span) return std::nullopt;
  const bool is_cpp = span.language() == Language::cpp;
  const size_t first = span.find({is_cpp ? "?" : "if"});
  if (first == kNotFound) return std::nullopt;
  const Span rest = span.from(first + 1);
  const size_t second = rest.find({is_cpp ? ":" : "else"});
  if (second == kNotFound) return std::nullopt;
  const Span middle = rest.upto(second);
  const Span otherwise = rest.from(second + 1);
  if (is_cpp) return Conditional{span.upto(first), middle, otherwise};
  if (span.language() == Language::python) return Conditional{middle, span.upto(first), otherwise};
  const Span block = middle.last_tree();
  if (first > 0) return std::nullopt;
  return Conditional{middle.upto(middle.size() - block.size()), block, otherwise};
}

std::optional<Binary> as_comparison(const Span& span) {
  size_t at = span.find({"==", "!=", "<", "<=", ">", ">=", "is", "in"});
  if (at == kNotFound || at == 0) return std::nullopt;
  size_t end = at + 1;
  if (span[at - 1] == "not") --at;
  if (span[end] == "not") ++end;
  return Binary{span.upto(at), span.upto(end).from(at), span.from(end)};
}

std::optional<Binary> as_arithmetic(const Span& span) {
  if (as_conditional(span) || as_comparison(span) ||
      span.find({",", "or", "and", "lambda"}) != kNotFound)
    return std::nullopt;
  if (auto sum = split_at_last(span, {"+", "-"})) return sum;
  if (auto product = split_at_last(span, {"*", "/"})) return product;
  return split_at_last(span, {"**"});
}

Span unwrapped(Span span) {
  while (span) {
    const bool is_python = span.language() == Language::python;
    const Span inside = span.inside();
    const bool is_wrapped = span.is_group("(") || (span.is_group("{") && !is_python);
    if (is_wrapped && inside && inside.find({",", ";", "for"}) == kNotFound) {
      span = inside;
    } else if (const Span operand = operand_of_cast(span)) {
      span = operand;
    } else if (span.language() == Language::rust && span.size() == 3 && span[1] == "as") {
      span = span.upto(1);
    } else if (!is_python && is_one_of(span[0], {"&", "*"}) && span.tree(1) == span.from(1)) {
      span = span.from(1);
    } else {
      break;
    }
  }
  return span;
}

std::optional<std::vector<Span>> as_sequence(const Span& span) {
  if (span.find({","}) != kNotFound) return span.split({","});
  // `vec![…]`, `Row{…}` and `Values(…)`.
  const std::optional<Call> call = as_call(span);
  const bool has_a_lead =
      span[0] == "vec" || (span.language() == Language::cpp && span.last_tree().is_group("{")) ||
      (call && is_one_of(call->name.text(), {"Values", "make_tuple", "make_pair"}));
  const Span group = has_a_lead ? span.last_tree() : span;
  if (!group.is_group("(") && !group.is_group("[") && !group.is_group("{")) return std::nullopt;
  if (group.inside().find({"for", ":"}) != kNotFound) return std::nullopt;
  return group.inside().split({","});
}

std::optional<std::vector<Entry>> as_table(const Span& span) {
  std::vector<Entry> entries;
  if (const std::optional<Call> call = as_call(span); call && call->callee.text() == "dict") {
    for (const Operand& operand : call->operands)
      entries.push_back({operand.keyword.empty() ? Span{} : operand.whole.upto(1), operand.value});
    return entries;
  }
  if (!span.is_group("{") || span.language() != Language::python ||
      span.inside().find({"for"}) != kNotFound)
    return std::nullopt;
  for (const Span& entry : span.inside().split({","})) {
    const size_t colon = entry.find({":"});
    if (colon == kNotFound && entry[0] != "**") return std::nullopt;
    entries.push_back(colon == kNotFound ? Entry{{}, entry.from(1)}
                                         : Entry{entry.upto(colon), entry.from(colon + 1)});
  }
  return entries;
}

std::optional<double> as_number(const Span& span) {
  const Span digits = span[0] == "-" ? span.from(1) : span;
  if (!digits.is(TokenKind::number)) return std::nullopt;
  const std::optional<double> value = parse_number(replace_all(digits.text(), "'", ""));
  return value && digits != span ? std::optional(-*value) : value;
}

std::optional<std::string_view> as_string(const Span& span) {
  const std::string_view text = span.text();
  if (!span.is(TokenKind::string) || is_word(text.front())) return std::nullopt;
  return text.substr(1, text.size() - 2);
}

bool is_path(const Span& span) {
  const Span name = last_name(span);
  return name && start_of_chain(name).begin == span.begin;
}

Span last_name(const Span& span) {
  Span last = span.last_tree();
  if (last.is_group("<")) last = last.previous();
  return last.is(TokenKind::name) ? last : Span{};
}

std::string squeezed(std::string_view code) {
  std::string text(code);
  // A log may have replaced what is not ASCII.
  std::erase_if(text, [](char c) { return c <= ' ' || c > '~'; });
  return text;
}

}  // namespace nearmiss::source
