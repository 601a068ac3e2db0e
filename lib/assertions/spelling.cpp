#include "assertions/spelling.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "assertions/families/all.hpp"
#include "numeric/dtype_names.hpp"
#include "numeric/printed.hpp"
#include "support/brackets.hpp"
#include "support/lists.hpp"
#include "support/pattern.hpp"
#include "support/result.hpp"
#include "support/text.hpp"
#include "support/text_edit.hpp"

namespace nearmiss {
namespace {

/// A knob that has to be written, and its whole text.
struct Setting {
  const Knob* knob;
  std::string text;
  bool moves = true;
};

std::string literal(const std::optional<double>& value, Language language) {
  return value.value_or(0) == 0 && language == Language::python ? "0"
                                                                : format_literal(value.value_or(0));
}

std::optional<double> in_source(const std::optional<double>& value, const Syntax& syntax) {
  return value && syntax.to_source != nullptr ? syntax.to_source(*value) : value;
}

std::string fill(std::string text, const Rewrite& rewrite) {
  const Dtype dtype = real_part(rewrite.dtype.value_or(Dtype::f64));
  text = replace_all(text, "$precision", precision_name(dtype));
  text = replace_all(text, "$matcher", rewrite.dtype == Dtype::f64 ? "DoubleNear" : "FloatNear");
  text = replace_all(text, "$float", rewrite.dtype == Dtype::f64 ? "f64" : "f32");
  text = replace_all(text, "$bits", after(name_of(dtype), "f"));
  text = replace_all(text, "$suffix", dtype == Dtype::f32 ? "f" : "");
  text = replace_all(text, "$dtype", python_name(rewrite.dtype.value_or(Dtype::f64)));
  text = replace_all(text, "$atol", literal(rewrite.tolerance.atol, rewrite.to.language));
  return replace_all(text, "$rtol", literal(rewrite.tolerance.rtol, rewrite.to.language));
}

std::vector<Setting> settings_of(const Rewrite& rewrite) {
  const Syntax& syntax = rewrite.to;
  const Tolerance& now = rewrite.tolerance;
  const Tolerance& before = rewrite.old_tolerance;
  const auto setting = [&](const Knob& knob, const std::string& value) {
    return Setting{&knob, replace_all(fill(knob.text, rewrite), "$value", value)};
  };
  if (now.digits) return {setting(syntax.digits, std::to_string(*now.digits))};
  if (now.ulps) return {setting(syntax.ulps, fmt::format("{:.0f}", *now.ulps))};

  // An assertion that is switched to has defaults of its own, which must not come into force.
  const bool all = syntax.written == KnobsToWrite::both || !rewrite.from.advice.replacement.empty();
  const bool atol_moves = now.atol != before.atol;
  const bool rtol_moves = now.rtol != before.rtol;
  const auto figure = [&](const std::optional<double>& value, bool moves) {
    return moves && !rewrite.expression.empty()
               ? rewrite.expression
               : literal(in_source(value, syntax), syntax.language);
  };
  std::vector<Setting> settings;
  if (syntax.rtol && now.rtol &&
      (rtol_moves || all || (atol_moves && syntax.written == KnobsToWrite::rtol_with_atol))) {
    settings.push_back(setting(syntax.rtol, figure(now.rtol, rtol_moves)));
    settings.back().moves = rtol_moves;
  }
  if (syntax.atol && now.atol && (atol_moves || syntax.written == KnobsToWrite::both)) {
    settings.push_back(setting(syntax.atol, figure(now.atol, atol_moves)));
    settings.back().moves = atol_moves;
  }
  return settings;
}

/// The whole argument that gives the knob, by keyword or by position.
std::string_view argument_for(const EchoedCall& call, const Knob& knob) {
  if (const std::string_view given = call.by_keyword(keyword_of(knob.text)); !given.empty())
    return given;
  const auto position = static_cast<size_t>(knob.position);
  if (position >= call.arguments.size()) return {};
  const std::string_view argument = call.arguments[position];
  return keyword_of(argument).empty() && !argument.starts_with("**") ? argument : "";
}

/// The name among the new syntax's that goes with the old one: ASSERT_NEAR for ASSERT_FLOAT_EQ.
std::string renamed(std::string_view name, const Syntax& syntax) {
  if (has_item(syntax.calls, name)) return std::string(name);
  for (const std::string& candidate : syntax.calls) {
    if (candidate.substr(0, 2) == name.substr(0, 2)) return candidate;
  }
  return syntax.calls.front();
}

std::string fill_form(const Rewrite& rewrite, std::string_view actual, std::string_view expected) {
  std::string form =
      replace_all(fill(rewrite.to.form, rewrite), "$tolerance", spell_knobs(rewrite));
  return replace_all(replace_all(form, "$actual", actual), "$expected", expected);
}

/// For an assertion of no known form: its source, if the old limit stands in it exactly once.
std::string with_limit_replaced(const Rewrite& rewrite, std::string_view source) {
  static const Pattern kLiteral(R"([^\w.]{num})");
  const bool absolute = rewrite.tolerance.atol != rewrite.old_tolerance.atol;
  const auto limit_of = [&](const Tolerance& tolerance) {
    return in_source(absolute ? tolerance.atol : tolerance.rtol, rewrite.to);
  };
  const size_t at = source.rfind(rewrite.old_expression);
  if (!rewrite.expression.empty() && rewrite.to.id == kBound && at != kNotFound &&
      source.find('<') < at && !contains(source, "#"))
    return one_line(apply_edits(source, {{at, rewrite.old_expression.size(), rewrite.expression}}));
  std::vector<TextEdit> edits;
  for (const Match& match : kLiteral.find_all(source)) {
    const auto old = parse_number(match[1]);
    // A figure in a message only repeats the limit.
    const std::string_view lead = source.substr(0, offset_in(source, match[1]));
    const bool is_quoted =
        std::ranges::count(lead, '"') % 2 == 1 || std::ranges::count(lead, '\'') % 2 == 1;
    if (!old || is_quoted || old != limit_of(rewrite.old_tolerance)) continue;
    edits.push_back({offset_in(source, match[1]), match[1].size(),
                     literal(limit_of(rewrite.tolerance), Language::cpp)});
  }
  return edits.size() == 1 && !contains(source, "#") ? one_line(apply_edits(source, edits))
                                                     : spell_knobs(rewrite);
}

bool is_unpacked(std::string_view argument) {
  return argument.starts_with('*');
}

/// What follows the operands by position would mean something else in another assertion.
bool has_more_by_position(const EchoedCall& call, std::string_view except) {
  for (size_t i = 2; i < call.arguments.size(); ++i) {
    if (call.arguments[i].data() != except.data() && keyword_of(call.arguments[i]).empty())
      return true;
  }
  return false;
}

/// The text to put for a knob's `given` value. A table by dtype keeps its other entries, and one
/// figure for all dtypes stays one.
Result<std::string> merged(std::string_view given, std::string_view value) {
  const bool is_entry = consume(value, "{") && consume_suffix(value, "}");
  const std::string_view figure = is_entry ? after(value, ": ") : value;
  if (!given.starts_with('{')) return std::string(figure);
  if (!is_entry) return Error{"its tolerance is a table by dtype, and the dtype is unknown"};
  const std::string_view dtype = after_last(before(value, ":"), ".");
  for (const std::string_view entry :
       split_outside_brackets(given.substr(1, given.size() - 2), ",")) {
    if (find_word(before(entry, ":"), dtype) == kNotFound) continue;
    const std::string_view old = trim(after(entry, ":"));
    return apply_edits(given, {{offset_in(given, old), old.size(), std::string(figure)}});
  }
  return fmt::format("{{{}, {}", value, given.substr(1));
}

/// The edits, in order, that give a call in `text` the new tolerance.
Result<std::vector<TextEdit>> edit_call(std::string_view text, const EchoedCall& call,
                                        const Rewrite& rewrite) {
  const auto start_of = [&](std::string_view part) { return offset_in(text, part); };
  const auto end_of = [&](std::string_view part) { return start_of(part) + part.size(); };
  if (rewrite.to.language == Language::python && std::ranges::any_of(call.arguments, is_unpacked))
    return Error{"its arguments are unpacked from a variable"};

  std::vector<TextEdit> edits;
  const bool switches =
      !rewrite.from.advice.replacement.empty() && rewrite.from.id != rewrite.to.id;
  const std::string_view digits =
      rewrite.tolerance.digits ? "" : argument_for(call, rewrite.from.digits);
  if ((switches || !digits.empty()) && has_more_by_position(call, digits))
    return Error{"it has further arguments by position"};
  if (switches)
    edits.push_back({start_of(call.name), call.name.size(), renamed(call.name, rewrite.to)});

  std::string added;
  for (const Setting& setting : settings_of(rewrite)) {
    // After a switch, only a keyword means what it meant before.
    const std::string_view given =
        knob_value(call, switches ? Knob{setting.knob->text} : *setting.knob);
    const std::string_view value = value_in(setting.text);
    if (given.empty()) {
      added.append(added.empty() ? "" : ", ").append(setting.text);
    } else if (setting.moves || switches) {
      Result<std::string> replacement = merged(given, value);
      if (!replacement) return replacement.error();
      edits.push_back({start_of(given), given.size(), std::move(*replacement)});
    }
  }
  const std::string& enabling = rewrite.to.enabling_argument;
  if (const std::string_view given = argument_for(call, {enabling}); !given.empty())
    edits.push_back({start_of(given), given.size(), enabling});
  if (!digits.empty()) {
    edits.push_back({start_of(digits), digits.size(), added});
  } else if (!added.empty() && call.arguments.empty()) {
    edits.push_back({text.find('(', end_of(call.name)) + 1, 0, added});
  } else if (!added.empty()) {
    edits.push_back({end_of(call.arguments.back()), 0, ", " + added});
  }
  std::ranges::stable_sort(edits, {}, &TextEdit::offset);
  return edits;
}

}  // namespace

std::string spell_knobs(const Rewrite& rewrite) {
  std::string text;
  for (const Setting& setting : settings_of(rewrite)) {
    text.append(text.empty() || setting.text.starts_with('.') ? "" : ", ").append(setting.text);
  }
  return text;
}

std::string spell_change(const Rewrite& rewrite) {
  const bool bare =
      rewrite.to.atol.text.starts_with("$value") || rewrite.to.rtol.text.starts_with("$value");
  const bool is_same =
      rewrite.from.id == rewrite.to.id || rewrite.from.advice.without_dtype == rewrite.to.id;
  if (rewrite.to.form.empty() || (!bare && is_same)) {
    return spell_knobs(rewrite);
  }
  std::string form = replace_all(fill_form(rewrite, "…", "…"), "…, …", "…");
  return replace_all(replace_all(form, "np.testing.", ""), "self.", "");
}

std::string spell_statement(const Rewrite& rewrite, std::string_view call) {
  const std::vector<EchoedCall> calls = find_calls(call, rewrite.from);
  if (rewrite.to.takes_arguments && calls.size() == 1) {
    if (const auto edits = edit_call(call, calls.front(), rewrite)) {
      const std::string statement = apply_edits(call, *edits);
      // A comment would swallow the rest of a statement that is joined into one line.
      if (!contains(statement, "#")) {
        return replace_all(replace_all(replace_all(one_line(statement), "( ", "("), ", )", ")"),
                           " )", ")");
      }
    }
  }
  if (rewrite.to.form.empty()) return with_limit_replaced(rewrite, call);
  // A matcher's first argument is the expected value.
  const bool is_matcher =
      !rewrite.from.takes_arguments && calls.size() == 1 && !calls.front().arguments.empty();
  // A whole statement must not drop the knob that stays.
  Rewrite whole = rewrite;
  if (rewrite.to.takes_arguments && rewrite.expression.empty()) {
    if (whole.old_tolerance.atol > 0) whole.old_tolerance.atol.reset();
    if (whole.old_tolerance.rtol > 0 || rewrite.to.rtol.defaults.size() == 1)
      whole.old_tolerance.rtol.reset();
  } else if (is_matcher) {
    const auto is_set = [&](const Knob& knob) {
      return knob && contains(call, before(knob.text, "$"));
    };
    if (is_set(rewrite.to.atol)) whole.old_tolerance.atol.reset();
    if (is_set(rewrite.to.rtol)) whole.old_tolerance.rtol.reset();
  }
  return fill_form(whole, "actual", is_matcher ? calls.front().arguments.front() : "expected");
}

std::vector<EchoedCall> find_calls(std::string_view text, const Syntax& syntax) {
  std::vector<EchoedCall> calls;
  for (const std::string& name : syntax.calls) {
    for (EchoedCall& call : calls_of(name, text)) {
      if (call.is_whole) calls.push_back(std::move(call));
    }
  }
  return calls;
}

std::string_view knob_value(const EchoedCall& call, const Knob& knob) {
  return value_in(argument_for(call, knob));
}

}  // namespace nearmiss
