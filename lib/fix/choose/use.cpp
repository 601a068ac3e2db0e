#include "fix/choose/use.hpp"

#include <algorithm>
#include <set>

#include "fix/find/check_names.hpp"
#include "source/expression.hpp"
#include "support/words.hpp"

namespace nearmiss::fix {
namespace {

/// Calls that only reshape or show a figure.
bool is_incidental(std::string_view name) {
  return is_one_of(name, {"max", "min", "abs", "float", "dict", "isinstance", "sqrt", "all", "any",
                          "len"}) ||
         is_one_of(name, {"get", "pop", "setdefault", "keys", "items"}) ||
         is_one_of(name, {"print", "println", "printf", "format", "str", "repr", "debug", "info",
                          "warning", "SCOPED_TRACE", "INFO", "CAPTURE"});
}

/// A call whose result is used may be the code under test, so its name must say more.
bool is_a_check(const Call& call, const Span& statement) {
  const std::string_view name = call.name.text();
  const Span before = statement.upto(call.callee.begin - statement.begin);
  const bool stands_alone = !before || is_one_of(before.text(), {"assert", "return"});
  return sounds_like_a_comparison(name) || (stands_alone && sounds_like_a_check(name));
}

/// How many of a check's first operands are the values that it compares.
size_t compared_operands(const Call& call) {
  const std::string_view name = call.name.text();
  if (has_word(name, {"less", "lt", "le"})) return 1;
  if (!sounds_like_a_comparison(name) || call.operands.size() < 2) return 0;
  // These have the other value outside their brackets: `approx(b, tol)`, `a.assert_close(b, tol)`.
  const bool is_a_matcher = has_word(name, {"approx", "within", "near"}) &&
                            !has_word(name, {"assert", "expect", "check"});
  const bool is_a_method =
      call.name.language() != Language::python && call.name.previous().text() == ".";
  return is_a_matcher || is_a_method ? 1 : 2;
}

/// Whether a check takes the value for something else than a tolerance or a message.
bool is_an_input_by_name(const Call& check, const Span& mention) {
  for (size_t i = 0; i < compared_operands(check); ++i) {
    const source::Operand* value = check.by_position(i);
    if (value != nullptr && value->whole.holds(mention)) return true;
  }
  // A gradient check's `eps` is its step.
  const source::Operand* step = check.by_keyword("eps");
  return step != nullptr && step->value.holds(mention) && contains(check.name.text(), "grad");
}

/// Whether it is part of the error in a plain `error < limit`, or of either side of `==`. It is not
/// in `b - tol <= a`, nor in `error / tol < 1`.
bool is_in_the_error(const Span& mention, const Span& condition) {
  const Span test = condition.upto(condition.find({","}));
  const std::optional<source::Binary> comparison = source::as_comparison(test);
  if (!comparison) return false;
  if (comparison->sign.text() == "==") return test.holds(mention);
  const bool is_a_limit =
      is_one_of(mention.previous().text(), {"-", "/"}) && mention.next()[0].starts_with('<');
  return comparison->sign[0].starts_with('<') && comparison->left.holds(mention) && !is_a_limit;
}

/// What an `if` does, in a block or in its own statement.
Span body_of(const Span& head) {
  const source::Outline& outline = head.file->outline;
  const Scope& below = source::scope_of(outline.statement(outline.number_of(head) + 1));
  return head.holds(below.condition) ? below.body : head.from(1 + head.tree(1).size());
}

/// `while step > tol`, `if error < tol: break`. An `if` that only prints or checks does not steer,
/// and `if tol > 0` asks about the tolerance alone.
bool steers(const Span& mention, const Span& statement) {
  if (statement[0] == "while") return true;
  if (!is_one_of(statement[0], {"for", "if", "elif"}) ||
      !statement.mentions({"<", "<=", ">", ">="}) || source::as_number(mention.next().next()))
    return false;
  if (statement[0] == "for") return true;
  const Span body = body_of(statement);
  const bool acts = body.mentions({"break", "continue", "return"}) ||
                    body.find({"=", "+=", "-=", "*=", "/="}) != kNotFound;
  return acts &&
         !contains_any(lower(body.text()), {"raise", "throw", "assert", "fail", "panic", "false"});
}

/// `Solver solver{tol}`, `Solver { tol }`.
bool builds_an_object(const Span& group) {
  const Span type = group.previous().is_group("<") ? group.previous().previous() : group.previous();
  return group.language() != Language::python && group.is_group("{") &&
         type.is(source::TokenKind::name) && !is_one_of(type.text(), {"else", "return"});
}

/// `solver.run(…)`.
bool calls_a_method(const Span& mention) {
  const Span name = mention.next().next();
  return is_one_of(mention.next().text(), {".", "->"}) && name.next().is_group("(") &&
         !is_incidental(name.text()) && !sounds_like_a_check(name.text());
}

/// Loosening one of these makes it stricter.
bool is_a_lower_limit(const Span& statement) {
  return statement.mentions({"not", "raises", ">", ">="}) ||
         contains_any(statement.text(),
                      {"_ne!", "FALSE", "False(", "Not", "(!", "_GT", "_GE", "Greater"});
}

/// Follows a value through variables and into helpers, for a few steps.
class UseFinder {
 public:
  explicit UseFinder(Project& project) : project_(project) {}

  Use use_of(const Span& mention, int depth) {
    const Span statement = source::statement_of(mention);
    bool is_checked = false;
    for (Span group = mention.group(); group && statement.holds(group); group = group.group()) {
      if (builds_an_object(group)) return Use::computation;
      const std::optional<Call> call = source::call_with(group);
      if (!call || is_incidental(call->name.text())) continue;
      if (!is_a_check(*call, statement) ||
          (!is_checked && check_takes_as_input(*call, mention, depth)))
        return Use::computation;
      is_checked = true;
    }
    if (!is_checked && statement[0] != "assert")
      return statement_takes_as_input(mention, statement, depth) ? Use::computation : Use::other;
    if (!is_checked && is_checked_as_an_error(mention, statement.from(1), depth))
      return Use::computation;
    return is_a_lower_limit(statement) ? Use::lower_limit : Use::tolerance;
  }

 private:
  // What is not followed to its end counts as computing, which is the safe side.
  static constexpr int kMostSteps = 3;
  static constexpr size_t kMostFollowed = 30;

  /// The tolerance itself is no error, as in `assert tol < 1`. A variable made from it may be one.
  static bool is_checked_as_an_error(const Span& mention, const Span& condition, int depth) {
    const bool is_bare =
        condition.begin == mention.begin && is_one_of(mention.next().text(), {"<", "<=", "=="});
    return is_in_the_error(mention, condition) && (depth > 0 || !is_bare);
  }

  bool any_computes(const std::vector<Span>& uses, int depth) {
    return uses.size() > kMostFollowed || std::ranges::any_of(uses, [&](const Span& use) {
             return seen_.insert(use).second &&
                    (calls_a_method(use) || use_of(use, depth + 1) == Use::computation);
           });
  }

  /// The body of a check in the checkout tells. Of any other, there is only the name.
  bool check_takes_as_input(const Call& check, const Span& mention, int depth) {
    if (const source::Binding* parameter =
            depth < kMostSteps ? parameter_for(check, mention) : nullptr)
      return any_computes(project_.names.uses(*parameter), depth);
    return is_an_input_by_name(check, mention) ||
           is_checked_as_an_error(mention, check.brackets.inside(), depth);
  }

  /// Of a helper in the checkout; null for any other.
  const source::Binding* parameter_for(const Call& call, const Span& mention) {
    const Scope* helper =
        defined_by(project_.names.resolve(call.callee), source::ScopeKind::function);
    if (helper == nullptr) return nullptr;
    const auto parameters = helper->name.file->outline.parameters(helper);
    const size_t implicit =
        !parameters.empty() && is_one_of(parameters[0].name.text(), {"self", "cls"}) ? 1 : 0;
    for (const source::Binding& parameter : parameters) {
      const source::Operand* given = operand_for(parameter, call, implicit);
      if (given != nullptr && given->value.holds(mention)) return &parameter;
    }
    const auto is_its_keyword = [&](const source::Operand& it) {
      return it.value.holds(mention) && (!it.keyword.empty() || it.stars == 2);
    };
    const bool goes_to_kwargs = !parameters.empty() && parameters.back().stars == 2 &&
                                std::ranges::any_of(call.operands, is_its_keyword);
    return goes_to_kwargs ? &parameters.back() : nullptr;
  }

  /// Whether a statement that is no check steers or indexes by the value, or keeps it in an object
  /// or in a variable that is computed with.
  bool statement_takes_as_input(const Span& mention, const Span& statement, int depth) {
    const Scope* function = source::scope_of(mention).nearest(source::ScopeKind::function);
    if (function == nullptr) return false;
    if (steers(mention, statement)) return true;
    const size_t sign = statement.find({"=", "+=", "-=", "*=", "/="});
    if (sign == kNotFound) return false;
    Span target = statement.upto(sign).last_tree();
    if (!statement.from(sign).holds(mention)) return target.is_group("[") && target.holds(mention);
    if (target.is_group("[")) target = target.previous();
    if (depth >= kMostSteps || is_one_of(target.previous().text(), {".", "->"})) return true;
    const Span rest = function->body.from(statement.end - function->body.begin);
    return any_computes(mention.file->outline.mentions(target.text(), rest), depth);
  }

  Project& project_;
  std::set<Span> seen_;  ///< Helpers can call each other in a circle.
};

}  // namespace

Use use_of(Project& project, const Span& mention) {
  return UseFinder(project).use_of(mention, 0);
}

}  // namespace nearmiss::fix
