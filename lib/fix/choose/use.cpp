#include "fix/choose/use.hpp"

#include <algorithm>

#include "fix/find/check_names.hpp"
#include "source/expression.hpp"

namespace nearmiss::fix {
namespace {

/// Calls that only reshape or show a figure.
bool is_incidental(std::string_view name) {
  return is_one_of(name, {"max", "min", "abs", "float", "dict", "print", "println", "format", "str",
                          "repr", "isinstance", "sqrt", "get", "all", "keys", "items", "len"});
}

/// A call whose result is used may be the code under test, so its name must say more.
bool is_a_check(const Call& call, const Span& statement) {
  const std::string_view name = call.name.text();
  const Span before = statement.upto(call.callee.begin - statement.begin);
  const bool stands_alone = !before || is_one_of(before.text(), {"assert", "return"});
  return sounds_like_a_comparison(name) || (stands_alone && sounds_like_a_check(name));
}

bool is_a_compared_value(const Span& mention, const Call& call) {
  return sounds_like_a_comparison(call.name.text()) && call.operands.size() > 1 &&
         call.operands.front().keyword.empty() && call.operands.front().whole.holds(mention);
}

/// `solver.run(…)`.
bool calls_a_method(const Span& mention) {
  const Span name = mention.next().next();
  return is_one_of(mention.next().text(), {".", "->"}) && name.next().is_group("(") &&
         !is_incidental(name.text()) && !sounds_like_a_check(name.text());
}

Use use_within(const Span& mention, int steps_left);

/// Whether the statement keeps the value in an object, or in a variable that is computed with.
bool is_kept_to_compute(const Span& mention, const Span& statement, int steps_left) {
  const Scope* function = source::scope_of(mention).nearest(source::ScopeKind::function);
  const size_t sign = statement.find({"=", "+=", "-=", "*=", "/="});
  if (function == nullptr || sign == kNotFound || !statement.from(sign).holds(mention))
    return false;
  Span target = statement.upto(sign).last_tree();
  if (target.is_group("[")) target = target.previous();
  if (steps_left == 0 || is_one_of(target.previous().text(), {".", "->"})) return true;
  const Span rest = function->body.from(statement.end - function->body.begin);
  const std::vector<Span> later = mention.file->outline.mentions(target.text(), rest);
  const auto computes = [&](const Span& use) {
    return calls_a_method(use) || use_within(use, steps_left - 1) == Use::computation;
  };
  // What is not followed to its end counts as computing, which is the safe side.
  constexpr size_t kMostFollowed = 30;
  return later.size() > kMostFollowed || std::ranges::any_of(later, computes);
}

Use use_within(const Span& mention, int steps_left) {
  const Span statement = source::statement_of(mention);
  bool is_checked = false;
  for (Span group = mention.group(); group && statement.holds(group); group = group.group()) {
    const std::optional<Call> call = source::call_with(group);
    if (!call || is_incidental(call->name.text())) continue;
    if (!is_a_check(*call, statement) || (!is_checked && is_a_compared_value(mention, *call)))
      return Use::computation;
    is_checked = true;
  }
  if (!is_checked && statement[0] != "assert")
    return is_kept_to_compute(mention, statement, steps_left) ? Use::computation : Use::other;
  // Loosening one of these makes it stricter.
  const bool is_negative =
      statement.mentions({"not", "raises", ">", ">="}) ||
      contains_any(statement.text(), {"_ne!", "FALSE", "False(", "Not", "(!", "_GT", "_GE"});
  return is_negative ? Use::other : Use::tolerance;
}

}  // namespace

Use use_of(const Span& mention) {
  constexpr int kMostSteps = 2;
  return use_within(mention, kMostSteps);
}

}  // namespace nearmiss::fix
