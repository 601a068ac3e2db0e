#include "fix/choose/condition.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "fix/write/imports.hpp"
#include "numeric/dtype_names.hpp"
#include "support/pattern.hpp"
#include "support/words.hpp"

namespace nearmiss::fix {
namespace {

/// Python's keywords and built-in names that a condition may use.
bool is_built_in(std::string_view name) {
  static const std::vector<std::string_view> kNames = split(
      "and or not in is if else None True False abs all any bool bytes callable complex dict "
      "divmod "
      "float frozenset getattr hasattr int isinstance issubclass len list map max min pow range "
      "repr round set sorted str sum tuple type zip",
      " ");
  return std::ranges::find(kNames, name) != kNames.end();
}

/// The first name in a Python condition that means nothing at the place; empty if there is none.
std::string_view unknown_name(Project& project, const Span& condition, const Span& place) {
  for (size_t i = 0; i < condition.size(); ++i) {
    const std::string_view name = condition[i];
    if (!condition.has(i, source::TokenKind::name) || is_built_in(name) ||
        condition[i + 1] == "=" || (i > 0 && condition[i - 1] == "."))
      continue;
    if (!project.names.is_known(place, name) && !can_be_imported(*place.file, name)) return name;
  }
  return {};
}

/// As far as its tokens show: it assigns nothing, and each sign has an operand on both sides.
bool is_an_expression(Span code) {
  while (code && code.has(code.size() - 1, source::TokenKind::line_end))
    code = code.upto(code.size() - 1);
  const auto needs_an_operand = [](std::string_view token) {
    return token.find_first_not_of("=<>&|.,*/%^") == kNotFound ||
           is_one_of(token, {"and", "or", "in", "is", "!=", "if", "else"});
  };
  return code && code.find({"=", ";", ":"}) >= code.find({"?", "lambda"}) &&
         !needs_an_operand(code[0]) && !needs_an_operand(code[code.size() - 1]) &&
         !is_one_of(code[code.size() - 1], {"not", "!", "+", "-"});
}

}  // namespace

std::string conditional(std::string_view condition, std::string_view then,
                        std::string_view otherwise, Language language) {
  if (language == Language::python)
    return fmt::format("{} if {} else {}", then, condition, otherwise);
  if (language == Language::cpp) return fmt::format("{} ? {} : {}", condition, then, otherwise);
  return fmt::format("if {} {{ {} }} else {{ {} }}", condition, then, otherwise);
}

std::string both_of(std::string_view users, std::string_view ours, Language language) {
  if (users.empty() || ours.empty()) return std::string(users).append(ours);
  const auto bound = [](std::string_view test) {
    return contains_any(test, {" or ", "||"}) ? fmt::format("({})", test) : std::string(test);
  };
  return fmt::format("{} {} {}", bound(users), language == Language::python ? "and" : "&&",
                     bound(ours));
}

bool asks_for_a_type(std::string_view condition) {
  // These hold for every dtype, as do `device.type` and a machine called x64.
  static const Pattern kAboutTheMachine(
      R"(\w*(?:tf32|matmul_precision|_supported|_available)\w*|\bfloat\(|)"
      R"(\b(?:dtype|finfo)\((?:np|numpy|torch|jnp)\.\w+\))");
  const std::vector<std::string> words = words_of(kAboutTheMachine.replace_all(condition, " "));
  // `is_single`, but not `single_output`.
  static const Pattern kSingle(R"((?:\b|_)single\b|Single\b)");
  const auto names_a_dtype = [](const std::string& word) { return dtype_named(word).has_value(); };
  const auto is_said = [&](std::string_view phrase) { return has_phrase(words, phrase); };
  return std::ranges::any_of(words, names_a_dtype) || kSingle.occurs_in(condition) ||
         std::ranges::any_of(Literals{"dtype", "d type", "type param", "test type", "data type",
                                      "element type", "real type", "scalar type", "value type",
                                      "precision", "autocast", "enable x64", "x64 enabled"},
                             is_said);
}

OrDeclined<std::string> condition_to_write(Project& project, std::string_view condition,
                                           const EditCandidate& candidate) {
  if (condition.empty()) return std::string();
  const std::vector<source::Step>& steps = candidate.traced->way.trail.steps;
  const std::string asked = source::squeezed(condition);
  for (size_t i = 0; i < steps.size(); ++i) {
    const std::optional<source::Conditional> choice = source::as_conditional(steps[i].value);
    const std::string there = choice ? source::squeezed(choice->condition.text()) : "";
    if (!contains(there, asked) || i + 1 == steps.size()) continue;
    if (choice->then.holds(steps[i + 1].value) && i < candidate.index) return std::string();
    if (there == asked && choice->otherwise.holds(steps[i + 1].value))
      return Declined{DeclineReason::condition_is_false};
  }
  const Span& place = candidate.step().value;
  const auto parsed = source::read_file("", std::string(condition), place.language());
  if (!parsed || !is_an_expression((*parsed)->all())) return Declined{DeclineReason::bad_condition};
  const bool binds_loosely = (*parsed)->all().find({"if", "?", "lambda", ":=", ","}) != kNotFound;
  const std::string bound = fmt::format(fmt::runtime(binds_loosely ? "({})" : "{}"), condition);
  // A macro or a `cfg!` can come from anywhere, and the compiler says if one is missing.
  if (place.language() != Language::python) return bound;
  const std::string_view unknown = unknown_name(project, (*parsed)->all(), place);
  if (!unknown.empty()) return Declined{DeclineReason::unknown_in_condition, std::string(unknown)};
  return bound;
}

}  // namespace nearmiss::fix
