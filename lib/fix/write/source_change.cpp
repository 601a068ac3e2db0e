#include "fix/write/source_change.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "advice/suggest.hpp"
#include "fix/choose/condition.hpp"
#include "fix/choose/small_values.hpp"
#include "fix/write/figures.hpp"
#include "fix/write/imports.hpp"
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
  return {*first.from, first.method == Method::setter ? *first.from : *first.to, old, widest,
          first.dtype()};
}

double widest_factor(const EditCandidates& candidates) {
  double factor = 1;
  for (const EditCandidate& candidate : candidates)
    factor = std::max(factor, candidate.traced->target / candidate.traced->current);
  return factor;
}

/// Changes a setter's figure where no later one overrides it, and else appends the setter.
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
  if (!named) return Declined{Refusal::other_operands};

  SourceChange change{.place = call.brackets, .edits = std::move(*named)};
  std::string name(call.callee.text());
  if (std::ranges::count(to.calls, call.name.text()) == 0) {
    OrDeclined<std::string> other =
        callable_name(project, to, successor_of(call.name.text(), to), call.name, call);
    if (!other) return other.error();
    name = std::move(*other);
    std::ranges::move(renaming(call.callee, call.brackets, name), std::back_inserter(change.edits));
  }
  // `delta=None` beside `places=` is written over, so the count of digits must go by itself.
  if (dropped != nullptr && call.by_keyword(before(knobs, "=")) != nullptr && !contains(knobs, ","))
    return Declined{Refusal::other_operands};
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
  if (!std::ranges::all_of(candidates, is_of_numbers)) return Declined{Refusal::exact_cases};
  for (const size_t position : {0U, 1U}) {
    const source::Operand* operand = first.site.call->by_position(position);
    if (operand == nullptr || operand->stars > 0) return Declined{Refusal::other_operands};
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

OrDeclined<SourceChange> with_replacement(Project& project, const EditCandidates& candidates,
                                          const std::string& condition) {
  const TracedRequest& traced = *candidates.front().traced;
  const Site& site = traced.site;
  const Language language = site.anchor().language();
  Rewrite rewrite = rewrite_for(candidates);
  if (!condition.empty()) {
    // The other jobs can keep a tolerance of 0, but not C++'s four ULPs.
    if (language == Language::cpp) return Declined{Refusal::takes_no_condition};
    rewrite.expression =
        conditional(condition, format_literal(part_of(rewrite.tolerance, traced.knob).value_or(0)),
                    language == Language::python ? "0" : "0.0", language);
  }
  // ULPs are relative, and so must be what replaces them for more than one value.
  const bool is_relative = site.call && is_in_a_loop(site) && condition.empty() &&
                           (language == Language::cpp || !traced.to->rtol);
  if (is_relative && language == Language::cpp && may_meet_infinity(project, traced.test().body) &&
      traced.to->takes_arguments)
    return Declined{Refusal::exact_cases};
  std::optional<std::string> knobs =
      is_relative ? relative_bound(candidates) : spell_knobs(rewrite);
  if (!knobs) return Declined{Refusal::small_values};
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

/// Where a step of ten overshoots, the advice is an atol. That is followed only where the count of
/// digits stands in the call as a literal, and serves a single comparison.
bool may_drop_digits(const std::vector<Branch>& branches) {
  return branches.size() == 1 &&
         std::ranges::all_of(branches.front().candidates, [](const EditCandidate& candidate) {
           const TracedRequest& traced = *candidate.traced;
           const bool is_literal =
               !candidate.step().omitted.empty() || source::as_number(candidate.step().value);
           const bool repeats = traced.cases().has_several || is_in_a_loop(traced.site);
           return traced.knob == KnobKind::digits && !traced.tightens() &&
                  !traced.wanted->tolerance.digits && candidate.index == 0 && is_literal &&
                  !traced.is_by_name && !traced.site.level->caller && !repeats;
         });
}

/// Whether a conditional can stand in the expression's place without brackets.
bool stands_alone(const Span& value) {
  const std::string_view before = value.file->all()[value.begin - 1];
  const Span after = value.next();
  return is_one_of(before, {"=", "(", ",", ":", "else", "return"}) &&
         (!after || after.is(source::TokenKind::line_end) || after.text() == ",");
}

std::string joined_branches(const std::vector<Branch>& branches,
                            const std::vector<std::string>& values, const source::Step& step) {
  if (branches.size() == 1) return values.front();
  const Language language = step.value.language();
  std::string text = values.back();
  for (size_t i = branches.size() - 1; i-- > 0;)
    text = conditional(branches[i].condition, values[i], text, language);
  // A macro would take the comma of `is_same<T, float>` for its own.
  const bool is_bare = !step.omitted.empty() || stands_alone(step.value);
  return language != Language::cpp && is_bare ? text : "(" + text + ")";
}

OrDeclined<std::string> table_entries(Project& project, const std::vector<Branch>& branches,
                                      const std::vector<std::string>& values) {
  std::vector<std::string> entries;
  for (size_t i = 0; i < branches.size(); ++i) {
    const EditCandidate& candidate = branches[i].candidates.front();
    const std::optional<Dtype>& dtype = candidate.traced->dtype();
    const std::string key =
        dtype ? python_type(project, candidate.step().value, *dtype, {"numpy", "jax.numpy"}) : "";
    if (key.empty()) return Declined{Refusal::missing_name, "jax.numpy"};
    entries.push_back(key + ": " + values[i]);
  }
  return join(entries, ", ");
}

/// JAX's table by dtype, or the entry that one lacks.
OrDeclined<std::string> as_a_table(Project& project, const std::vector<Branch>& branches,
                                   const std::vector<std::string>& values,
                                   const std::string& condition) {
  OrDeclined<std::string> entries = table_entries(project, branches, values);
  const bool is_an_entry = branches.front().candidates.front().traced->way.trail.lacks_entry;
  if (is_an_entry && !condition.empty()) return Declined{Refusal::takes_no_condition};
  if (!entries || is_an_entry) return entries;
  const std::string table = "{" + *entries + "}";
  return condition.empty() ? table : conditional(condition, table, "None", Language::python);
}

bool stays(const Branch& branch) {
  return std::ranges::all_of(branch.candidates, [](const EditCandidate& it) {
    return it.traced->tightens() && !it.traced->asks_for_an_edit() && !it.traced->is_companion;
  });
}

OrDeclined<SourceChange> with_figures(Project& project, std::vector<Branch> branches,
                                      const std::string& condition) {
  const EditCandidate first = branches.front().candidates.front();
  const source::Step& step = first.step();
  const bool is_a_table = !step.omitted.empty() &&
                          (takes_a_table(*first.traced->to) || first.traced->way.trail.lacks_entry);
  if (!condition.empty() && !is_a_table) {
    for (Branch& branch : branches)
      branch.condition = both_of(condition, branch.condition, step.value.language());
    if (!branches.back().candidates.empty()) branches.emplace_back();
  }
  SourceChange change{.place = step.value, .is_relative = true};
  std::vector<std::string> values;
  for (const Branch& branch : branches) {
    const OrDeclined<NewFigure> figure =
        stays(branch) ? NewFigure{unchanged_figure(first)} : figure_for(branch);
    if (!figure) return figure.error();
    if (figure->text.empty()) return Declined{Refusal::several_types};
    values.push_back(figure->text);
    change.factors.push_back(figure->factor);
    change.is_relative = change.is_relative && (branch.candidates.empty() || figure->is_relative);
  }
  std::string text = joined_branches(branches, values, step);
  if (step.omitted.empty()) {
    change.description = one_line(fmt::format("{} → {}", step.value.text(), text));
    change.edits = {replacing(step.value, std::move(text))};
    return change;
  }
  if (is_a_table) {
    const OrDeclined<std::string> table = as_a_table(project, branches, values, condition);
    if (!table) return table.error();
    text = *table;
  }
  text = replace_all(step.omitted, "$value", text);
  change.description = "adds " + text;
  if (text.starts_with('.')) {
    change.edits = {chaining(step.value, text)};
  } else {
    change.appended = {std::move(text)};
  }
  return change;
}

}  // namespace

OrDeclined<SourceChange> change_for(Project& project, std::vector<Branch> branches,
                                    const std::string& condition) {
  const EditCandidates& candidates = branches.front().candidates;
  const TracedRequest& traced = *candidates.front().traced;
  if (traced.method == Method::setter && !condition.empty())
    return Declined{Refusal::takes_no_condition};
  if (traced.method == Method::setter) return with_setters(candidates);
  if (traced.method == Method::replacement) return with_replacement(project, candidates, condition);
  if (condition.empty() && may_drop_digits(branches)) {
    if (OrDeclined<SourceChange> change = with_replacement(project, candidates, "")) return change;
  }
  return with_figures(project, std::move(branches), condition);
}

}  // namespace nearmiss::fix
