// Python's `assert`, as pytest explains it: `err < tol`, `a == b`, and allclose and isclose.

#include <algorithm>
#include <cmath>
#include <iterator>

#include "assertions/bounds.hpp"
#include "assertions/equality.hpp"
#include "assertions/families/all.hpp"
#include "assertions/statement.hpp"
#include "assertions/values.hpp"
#include "support/brackets.hpp"
#include "support/echoed_call.hpp"
#include "support/pattern.hpp"

namespace nearmiss {
namespace {

double apply(std::string_view sign, double left, double right) {
  if (sign == " + ") return left + right;
  if (sign == " - ") return left - right;
  if (sign == " ** ") return std::pow(left, right);
  return sign == " * " ? left * right : left / right;
}

/// A number, or the arithmetic that pytest shows in place of its result: `(2e-06 * 1.24)`.
std::optional<Scalar> evaluate_scalar(std::string_view text) {
  text = trim(text);
  if (const auto scalar = parse_python_scalar(text)) return scalar;
  constexpr size_t kLongestExpression = 200;
  if (!consume(text, "(") || !consume_suffix(text, ")") || text.size() > kLongestExpression) {
    return std::nullopt;
  }
  for (const std::string_view sign : {" + ", " - ", " * ", " / ", " ** "}) {
    const size_t at = find_outside_brackets(text, sign);
    if (at == kNotFound) continue;
    const auto left = evaluate_scalar(text.substr(0, at));
    const auto right = evaluate_scalar(text.substr(at + sign.size()));
    if (!left || !right) return std::nullopt;
    const Printed& a = left->number;
    const Printed& b = right->number;
    const double value = apply(sign, a.value, b.value);
    const double slack = std::abs(apply(sign, a.value + a.slack, b.value) - value) +
                         std::abs(apply(sign, a.value, b.value - b.slack) - value);
    return Scalar{{value, slack},
                  left->is_float || right->is_float || value != std::floor(value),
                  left->dtype ? left->dtype : right->dtype};
  }
  return std::nullopt;
}

std::optional<double> evaluate(std::string_view text) {
  const auto scalar = evaluate_scalar(text);
  return scalar ? std::optional(scalar->number.value) : std::nullopt;
}

std::string context_of(const Message& message) {
  return std::string(message.source()).append("\n").append(message.text);
}

/// The right side of an echoed `assert error <= limit`.
std::string written_limit(std::string_view source) {
  const std::string_view claim = source.substr(0, find_outside_brackets(source, ","));
  const size_t sign = find_outside_brackets(claim, "<");
  if (sign == kNotFound) return "limit";
  std::string_view limit = claim.substr(sign + 1);
  consume(limit, "=");
  return one_line(trim(limit));
}

/// The sizes in `(array - array)`, where pytest explains what the error was computed from. Its text
/// is cut, so the two sides cannot be paired.
std::vector<double> magnitudes_in(std::string_view text) {
  static const Pattern kDifference(
      R"(\(((?:tensor|array|Array)\(\[[^()]*\)) - (?:tensor|array|Array)\()");
  constexpr size_t kMostKept = 24;
  std::vector<double> sizes;
  for (const Values::Number& number : parse_values(kDifference.find(text)[1]).numbers) {
    const double size = std::abs(parse_number(number.real).value_or(0));
    if (std::isnormal(size) && sizes.size() < kMostKept) sizes.push_back(size);
  }
  return sizes;
}

Reading read_bound(const Message& message, std::string_view error_text, std::string_view limit_text,
                   bool strict) {
  const auto error = evaluate_scalar(error_text);
  const auto limit = evaluate(limit_text);
  if (!error) return Unrecognised{};
  const std::string context = context_of(message);
  const bool tiny = is_tiny_limit(limit, 1e-3, context);
  // An error may be held to a multiple of a reference's. Unlike a time, it is a value of a narrow
  // type.
  const bool is_against_a_reference =
      contains(limit_text, " * ") && limit < 1 && is_exact_in(error->number.value, Dtype::f32) &&
      !speaks_of_time_or_size(context) && !speaks_of_a_score(context);
  if (!error->is_float || !(tiny || is_against_a_reference || speaks_of_an_error(context)))
    return NotNumeric{};
  Comparison bound =
      error_bound(error->number, limit, strict, contains(error_text, " / ") ? "relative" : context);
  // `.item()` hides the dtype, but pytest shows the tensor that it was called on.
  static const Pattern kItem(R"(= (tensor\([^\[()]*\))\.item\b)");
  bound.dtype = error->dtype ? error->dtype : stated_dtype(kItem.find(message.text)[1]);
  // A multiple of 0 stays 0, so then the limit is the constant that is added to it.
  if (limit && !parse_python_scalar(limit_text) && !contains(limit_text, " * 0.0)"))
    bound.tolerance_expression = written_limit(message.source());
  // The operands of a plain difference show its scale.
  static const Pattern kOperands(
      R"(abs\w*'?>?\(\(((?:np\.\w+\()?[^ ]+) - ((?:np\.\w+\()?[^ ()]+\)?)\)\))");
  const Match operands = kOperands.find(message.text);
  if (!bound.max_rel) bound.samples = pair_up(parse_values(operands[1]), parse_values(operands[2]));
  if (!bound.max_rel && bound.samples.empty()) bound.magnitudes = magnitudes_in(message.text);
  return bound;
}

Reading read_floor(const Message& message, std::string_view score_text, std::string_view floor_text,
                   bool strict) {
  const auto score = evaluate_scalar(score_text);
  const auto floor = evaluate(floor_text);
  const std::string context = context_of(message);
  const auto bound =
      score && floor ? similarity_bound(score->number, *floor, strict, context) : std::nullopt;
  return bound ? Reading(*bound) : NotNumeric{};
}

/// `0 <= err < tol` or `-tol < err < tol`, of which pytest shows the link that failed.
Reading read_chain(const Message& message, std::string_view left, std::string_view right,
                   bool strict, bool is_two_sided) {
  const bool is_below = evaluate(right) < 0;
  if (is_below && !is_two_sided) return NotNumeric{};
  Reading reading = is_below ? read_bound(message, right, after(left, "-"), strict)
                             : read_bound(message, left, right, strict);
  if (auto* bound = std::get_if<Comparison>(&reading)) {
    for (std::optional<Printed>* error : {&bound->max_abs, &bound->max_rel}) {
      if (*error) (*error)->value = std::abs((*error)->value);
    }
    bound->tolerance_expression.clear();
    if (is_two_sided) bound->family = "bound.two_sided";
  }
  return reading;
}

/// `err < tol` and `tol > err` are bounds; `score > 0.99` and `0.99 < score` are floors.
Reading read_inequality(const Message& message, std::string_view left, std::string_view sign,
                        std::string_view right) {
  const std::string_view claim = after(message.source(), "assert ");
  const bool strict = sign.size() == 1;
  static const Pattern kChain(R"(^(?:0(?:\.0*)?|(-)[^<>,]+?) *<=?[^<>,]+<)");
  if (const Match chain = kChain.find(claim); chain && sign.starts_with('<'))
    return read_chain(message, left, right, strict, !chain[1].empty());
  const bool limit_first = has_limit_first(claim);
  if (limit_first) std::swap(left, right);
  return sign.starts_with('<') != limit_first ? read_bound(message, left, right, strict)
                                              : read_floor(message, left, right, strict);
}

Reading read_closeness(const Message& message, std::string_view function, std::string_view call) {
  const EchoedCall echoed = call_in_brackets(call);
  const std::vector<std::string_view>& arguments = echoed.arguments;
  const bool is_math = contains(function, "built-in function isclose");
  const bool is_torch = contains(call, "tensor(");
  const auto knob = [&](std::string_view keyword, size_t position, double otherwise) {
    if (position < arguments.size() && parse_number(arguments[position])) {
      return parse_number(arguments[position]);
    }
    const std::string_view given = echoed.value_of(keyword);
    if (!given.empty()) return evaluate(given);
    return echoed.is_whole ? std::optional(otherwise) : std::nullopt;
  };
  Comparison comparison{.family = is_math ? "math.isclose" : "python.allclose"};
  if (is_math) {
    comparison.rule = {.combine = Combine::max, .scale = Scale::larger};
    comparison.tolerance = {.atol = knob("abs_tol", kNotFound, 0),
                            .rtol = knob("rel_tol", kNotFound, 1e-9)};
  } else {
    comparison.tolerance = {.atol = knob("atol", 3, 1e-8), .rtol = knob("rtol", 2, 1e-5)};
  }
  comparison.dtype = stated_dtype(call);
  if (contains(message.source(), "assert not ")) return NotNumeric{};
  if (arguments.size() < 2) return comparison;
  add_only_pair(comparison, pair_of(evaluate_scalar(arguments[0]), evaluate_scalar(arguments[1])));
  const auto is_computed = [](std::string_view text) {
    return contains_any(text, {" - ", " * ", " + ", " @ ", " / "});
  };
  if (comparison.lists_all || is_computed(arguments[0]) || is_computed(arguments[1]) ||
      is_a_table(arguments[0]) || is_a_table(arguments[1]))
    return comparison;
  Digits digits;
  if (contains(call, "array(") || is_torch) digits = Digits::decimals(is_torch ? 4 : 8);
  add_operands(comparison, arguments[0], arguments[1], digits);
  return comparison;
}

/// pytest cuts the arrays short, and the test's own message often names the worst element.
void add_own_message(const Message& message, Comparison& comparison) {
  constexpr size_t kLongestMessage = 1000;
  const size_t end = message.text.find("\nassert ");
  if (comparison.lists_all || end > kLongestMessage) return;
  const auto stated = read_statement(std::string_view(message.text).substr(0, end), false);
  if (!stated) return;
  comparison.mismatches.insert(comparison.mismatches.end(), stated->mismatches.begin(),
                               stated->mismatches.end());
  if (!stated->mismatches.empty() || !stated->max_abs) return;
  comparison.max_abs = stated->max_abs;
  comparison.hides_more = true;
}

Reading read_equality(const Message& message, std::string_view left, std::string_view right) {
  if (speaks_of_time_or_size(message.source())) return NotNumeric{};
  const auto first = evaluate_scalar(left);
  const auto second = evaluate_scalar(right);
  if (first && second) {
    // `approx` turns a tensor into an array, which raises if it is on a GPU or needs a gradient.
    const bool is_plain = !contains_any(message.text, {"requires_grad", "grad_fn=", "device='"});
    const auto exact =
        compare_scalars(*first, *second, is_plain ? "python.equal" : "python.equal_tensors");
    return exact ? Reading(*exact) : NotNumeric{};
  }
  static const Pattern kFirstDifference(
      R"((?:At index \d+ diff: |\n *\{.*?: )([^\s{}]+)\}? != (?:\{.*?: )?([^\s{}]+))");
  if (contains_any(message.text, {"Left contains", "Right contains"})) return NotNumeric{};
  const std::vector<Match> elements = kFirstDifference.find_all(message.text);
  // `approx` takes no container within a container.
  static const Pattern kNested(R"(^[\[({](?:.*[,:] )?[\[({])");
  const std::string_view family = kNested.occurs_in(left) ? kInHouse : "python.equal";
  if (!contains(left, "...") && !contains(right, "...")) {
    const auto whole = compare_floats_exactly(left, right, elements.empty() ? kInHouse : family);
    return whole ? Reading(*whole) : NotNumeric{};
  }
  Comparison comparison{.family = std::string(family), .tolerance = kExact, .hides_more = true};
  for (const Match& element : elements) {
    const auto actual = parse_python_scalar(element[1]);
    const auto expected = parse_python_scalar(element[2]);
    const auto one = actual && expected ? compare_scalars(*actual, *expected, "") : std::nullopt;
    if (!one) return NotNumeric{};
    comparison.mismatches.push_back(one->mismatches.front());
    comparison.dtype = one->dtype;
  }
  return elements.empty() ? Reading(NotNumeric{}) : comparison;
}

Reading read_assert(const Message& message) {
  const std::string_view text = message.text;
  if (!contains(text, "assert ")) return Unrecognised{};
  static const Pattern kCloseness(
      R"((<[^<>\n]*\b(?:allclose|isclose)\b[^<>\n]*>|= allclose|= isclose)(\(.*))");
  if (const Match match = kCloseness.find(text)) {
    Reading reading = read_closeness(message, match[1], match[2]);
    if (auto* comparison = std::get_if<Comparison>(&reading)) add_own_message(message, *comparison);
    return reading;
  }

  static const Pattern kStatement(R"((?m)^ *(?:AssertionError: )?assert (.+)$)");
  const std::string_view claim = kStatement.find(text)[1];
  for (const std::string_view sign : {" <= ", " < ", " >= ", " > ", " == "}) {
    const size_t at = find_outside_brackets(claim, sign);
    if (at == kNotFound) continue;
    const std::string_view left = claim.substr(0, at);
    const std::string_view right = claim.substr(at + sign.size());
    if (sign == " == ") return read_equality(message, left, right);
    return read_inequality(message, left, trim(sign), right);
  }
  return Unrecognised{};
}

}  // namespace

Family bare_assert_family() {
  Family family{read_assert,
                {{.id = "python.allclose",
                  .calls = {"allclose", "isclose"},
                  .form = "assert allclose($actual, $expected, $tolerance)",
                  .rtol = {"rtol=$value", 2},
                  .atol = {"atol=$value", 3}},
                 {.id = "math.isclose",
                  .calls = {"isclose"},
                  .form = "assert math.isclose($actual, $expected, $tolerance)",
                  .rtol = {"rel_tol=$value"},
                  .atol = {"abs_tol=$value"}},
                 {.id = "python.equal",
                  .advice = {.replacement = "pytest.no_longer_exact"},
                  .edits = {.is_an_equality = true}},
                 {.id = "python.equal_tensors",
                  .advice = {.replacement = "pytest.no_longer_exact",
                             .note = "Take `.item()` of each tensor first."}},
                 {.id = "bound.two_sided",
                  .rtol = {"a limit of $value on both sides"},
                  .atol = {"a limit of $value on both sides"},
                  .takes_arguments = false}}};
  std::ranges::move(bound_syntaxes(), std::back_inserter(family.syntaxes));
  return family;
}

}  // namespace nearmiss
