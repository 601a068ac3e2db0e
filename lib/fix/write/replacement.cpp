#include "fix/write/replacement.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "advice/suggest.hpp"
#include "fix/choose/condition.hpp"
#include "fix/choose/small_values.hpp"
#include "fix/write/figures.hpp"
#include "fix/write/local_names.hpp"
#include "fix/write/operands.hpp"
#include "support/brackets.hpp"
#include "support/lists.hpp"
#include "support/pattern.hpp"

namespace nearmiss::fix {
namespace {

/// The suggestion that asks for most, with each knob raised to what any other asks for.
Rewrite rewrite_for(const EditCandidates& candidates) {
  const TracedRequest& first = *candidates.front().traced;
  Tolerance widest = first.wanted->tolerance;
  for (const EditCandidate& candidate : candidates) {
    widest.atol = std::max(widest.atol, candidate.traced->wanted->tolerance.atol);
    widest.rtol = std::max(widest.rtol, candidate.traced->wanted->tolerance.rtol);
  }
  const Tolerance old = as_written(first.comparison().tolerance, first.comparison());
  return {*first.from, first.method == EditKind::setter ? *first.from : *first.to, old, widest,
          first.dtype()};
}

double widest_factor(const EditCandidates& candidates) {
  double factor = 1;
  for (const EditCandidate& candidate : candidates)
    factor = std::max(factor, candidate.traced->target / candidate.traced->current);
  return factor;
}

/// The name among the new syntax's that goes with the old one: ASSERT_NEAR for ASSERT_FLOAT_EQ.
std::string_view successor_of(std::string_view name, const Syntax& syntax) {
  return *std::ranges::max_element(syntax.calls, {}, [&](const std::string& candidate) {
    return std::ranges::mismatch(candidate, name).in1 - candidate.begin();
  });
}

OrDeclined<SourceChange> wrapping_operand(Project& project, const Rewrite& rewrite,
                                          const Span& operand) {
  const OrDeclined<std::string> name =
      callable_name(project, rewrite.to, rewrite.to.calls.front(), operand, std::nullopt);
  if (!name) return name.error();
  const std::string knobs = spell_knobs(rewrite);
  const std::string rest = knobs.starts_with('.') ? ")" + knobs : ", " + knobs + ")";
  return SourceChange{
      .place = operand,
      .edits = {{operand.offset(), 0, *name + "("}, {operand.end_offset(), 0, rest}},
      .description = fmt::format("{}(…{}", *name, rest)};
}

/// Names a message that is given by position. Nothing if another operand would change its meaning.
std::optional<std::vector<TextEdit>> naming_the_message(const Call& call,
                                                        const source::Operand* dropped,
                                                        const Syntax& to) {
  constexpr size_t kCompared = 2;
  std::vector<TextEdit> edits;
  size_t position = 0;
  for (const source::Operand& operand : call.operands) {
    // numpy's older assertions call their operands `x` and `y`, and had `strict` two years earlier.
    if (is_one_of(operand.keyword, {"x", "y", "strict"}) || operand.stars == 2) return std::nullopt;
    // A Rust type may print as the float in it, and still be none.
    const std::optional<Call> made = source::as_call(operand.value);
    if (made && made->name.language() == Language::rust && is_upper(made->callee.text().front()))
      return std::nullopt;
    position += 1 + operand.stars;
    if (!operand.keyword.empty() || position <= kCompared || &operand == dropped) continue;
    if (!edits.empty() || to.edits.message_keyword.empty()) return std::nullopt;
    edits.push_back({operand.whole.offset(), 0, to.edits.message_keyword});
  }
  return edits;
}

OrDeclined<SourceChange> replacing_call(Project& project, const Rewrite& rewrite, const Call& call,
                                        const std::string& knobs) {
  const Syntax& to = rewrite.to;
  const Knob& old_knob = rewrite.from.digits;
  const source::Operand* dropped = call.by_keyword(before(old_knob.text, "="));
  if (dropped == nullptr && old_knob)
    dropped = call.by_position(static_cast<size_t>(old_knob.position));
  if (call.name.text() == "WithinULP" && !call.operands.empty()) dropped = &call.operands.back();
  std::optional<std::vector<TextEdit>> named = naming_the_message(call, dropped, to);
  if (!named) return Declined{DeclineReason::other_operands};

  SourceChange change{.place = call.brackets, .edits = std::move(*named)};
  std::string name(call.callee.text());
  if (!has_item(to.calls, call.name.text())) {
    OrDeclined<std::string> other =
        callable_name(project, to, successor_of(call.name.text(), to), call.name, call);
    if (!other) return other.error();
    name = std::move(*other);
    std::ranges::move(renaming(call.callee, call.brackets, name), std::back_inserter(change.edits));
  }
  // `delta=None` beside `places=` is written over, so the count of digits must go by itself.
  if (dropped != nullptr && call.by_keyword(before(knobs, "=")) != nullptr && !contains(knobs, ","))
    return Declined{DeclineReason::other_operands};
  std::vector<std::string_view> settings = split_outside_brackets(knobs, ",");
  if (call.by_keyword(before(to.enabling_argument, "=")) != nullptr)
    settings.emplace_back(to.enabling_argument);
  for (const std::string_view setting : settings) {
    if (const source::Operand* given =
            contains(setting, "=") ? call.by_keyword(trim(before(setting, "="))) : nullptr) {
      change.edits.push_back(replacing(given->whole, std::string(setting)));
    } else if (dropped != nullptr) {
      change.edits.push_back(
          replacing(std::exchange(dropped, nullptr)->whole, std::string(setting)));
    } else {
      change.appended.emplace_back(setting);
    }
  }
  change.description = fmt::format("{}(…, {})", name, knobs);
  return change;
}

/// `float(…)` around the operands keeps them single numbers.
OrDeclined<std::vector<TextEdit>> keeping_numbers(const EditCandidates& candidates) {
  const TracedRequest& first = *candidates.front().traced;
  const auto is_of_numbers = [](const EditCandidate& candidate) {
    return candidate.traced->measured().is_scalar && !candidate.traced->comparison().max_abs;
  };
  const auto is_complex = [](const EditCandidate& candidate) {
    return std::ranges::any_of(candidate.traced->comparison().mismatches, &Pair::is_complex);
  };
  std::vector<TextEdit> edits;
  if (!first.site.call || first.site.call->name.text() != first.from->edits.call_for_numbers ||
      std::ranges::none_of(candidates, is_of_numbers))
    return edits;
  if (!std::ranges::all_of(candidates, is_of_numbers)) return Declined{DeclineReason::exact_cases};
  for (const size_t position : {0U, 1U}) {
    const source::Operand* operand = first.site.call->by_position(position);
    if (operand == nullptr || operand->stars > 0) return Declined{DeclineReason::other_operands};
    const Span& value = operand->value;
    if (value.from(value[0] == "-" ? 1 : 0).is(source::TokenKind::number)) continue;
    edits.push_back(
        {value.offset(), 0, std::ranges::any_of(candidates, is_complex) ? "complex(" : "float("});
    edits.push_back({value.end_offset(), 0, ")"});
  }
  return edits;
}

/// `EXPECT_NEAR` fails for two infinities, which the exact comparisons pass.
bool may_meet_infinity(Project& project, const Span& body) {
  static const Pattern kInfinity(R"((?i)infinity|huge_val|\b(?:k_?)?inf\b)");
  if (kInfinity.occurs_in(body.text())) return true;
  for (size_t i = 0; i < body.size(); ++i) {
    if (!body.has(i, source::TokenKind::name)) continue;
    for (const source::Binding* binding : project.names.in_scope(body.tree(i), body[i])) {
      if (kInfinity.occurs_in(binding->value.text())) return true;
    }
  }
  return false;
}

}  // namespace

SourceChange with_setters(const EditCandidates& candidates) {
  const Span& tolerance = candidates.front().step().value;
  const std::string setters = spell_knobs(rewrite_for(candidates));
  SourceChange change{
      .place = tolerance, .description = setters, .factors = {widest_factor(candidates)}};
  std::string appended;
  for (const std::string_view setter :
       split(std::string_view(setters).substr(0, setters.size() - 1), ")")) {
    const std::string_view name = before(after(setter, "."), "(");
    const Span given = tolerance.tree(tolerance.find_last({name})).next();
    const std::string for_all = fmt::format("set_{}", after_last(name, "_"));
    if (given.is_group("(") && tolerance.holds(given) &&
        tolerance.from(given.end - tolerance.begin).find({for_all}) == kNotFound) {
      change.edits.push_back(replacing(given.inside(), std::string(after(setter, "("))));
    } else {
      appended.append(setter) += ')';
    }
  }
  if (!appended.empty()) change.edits.push_back(chaining(tolerance, appended));
  return change;
}

OrDeclined<SourceChange> with_replacement(Project& project, const EditCandidates& candidates,
                                          const std::string& condition) {
  const TracedRequest& traced = *candidates.front().traced;
  const Site& site = traced.site;
  const Language language = site.anchor().language();
  Rewrite rewrite = rewrite_for(candidates);
  if (!condition.empty()) {
    // The other jobs can keep a tolerance of 0, but not C++'s four ULPs.
    if (language == Language::cpp) return Declined{DeclineReason::takes_no_condition};
    rewrite.expression =
        conditional(condition, format_literal(part_of(rewrite.tolerance, traced.knob).value_or(0)),
                    language == Language::python ? "0" : "0.0", language);
  }
  // ULPs are relative, and so must be what replaces them for more than one value.
  const bool is_relative = site.call && is_in_a_loop(site) && condition.empty() &&
                           (language == Language::cpp || !traced.to->rtol);
  if (is_relative && language == Language::cpp && may_meet_infinity(project, traced.test().body) &&
      traced.to->takes_arguments)
    return Declined{DeclineReason::exact_cases};
  std::optional<std::string> knobs =
      is_relative ? relative_bound(candidates) : spell_knobs(rewrite);
  if (!knobs) return Declined{DeclineReason::small_values};
  if (is_relative)
    knobs =
        replace_all(language == Language::cpp ? "$value" : traced.to->atol.text, "$value", *knobs);
  OrDeclined<SourceChange> change = site.call ? replacing_call(project, rewrite, *site.call, *knobs)
                                              : wrapping_operand(project, rewrite, site.operand);
  if (!change) return change;
  OrDeclined<std::vector<TextEdit>> guards = keeping_numbers(candidates);
  if (!guards) return guards.error();
  move_to_end(change->edits, *guards);
  change->factors = {widest_factor(candidates)};
  change->is_relative = is_relative;
  return change;
}

}  // namespace nearmiss::fix
