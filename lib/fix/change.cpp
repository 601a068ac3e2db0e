#include "fix/change.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "advice/suggest.hpp"
#include "fix/figures.hpp"
#include "fix/imports.hpp"
#include "fix/operands.hpp"
#include "support/brackets.hpp"
#include "support/lists.hpp"

namespace nearmiss::fix {
namespace {

/// The suggestion that asks for most, with each knob raised to what any other asks for.
Rewrite rewrite_for(const Claims& claims) {
  const Want& first = *claims.front().want;
  Tolerance widest = first.suggestion.tolerance;
  for (const Claim& claim : claims) {
    widest.atol = std::max(widest.atol, claim.want->suggestion.tolerance.atol);
    widest.rtol = std::max(widest.rtol, claim.want->suggestion.tolerance.rtol);
  }
  const Tolerance old = as_written(first.comparison().tolerance, first.comparison());
  return {*first.from, first.method == Method::setter ? *first.from : *first.to, old, widest,
          first.finding->dtype};
}

double widest_factor(const Claims& claims) {
  double factor = 1;
  for (const Claim& claim : claims)
    factor = std::max(factor, claim.want->target / claim.want->current);
  return factor;
}

/// Changes a setter's figure where no later one overrides it, and else appends the setter.
Change with_setters(const Claims& claims) {
  const Span& tolerance = claims.front().step().value;
  const std::string setters = spell_knobs(rewrite_for(claims));
  Change change{.place = tolerance, .description = setters, .factors = {widest_factor(claims)}};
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

OrDeclined<Change> wrapping_operand(Project& project, const Rewrite& rewrite, const Span& operand) {
  const OrDeclined<std::string> name =
      callable_name(project, rewrite.to, rewrite.to.calls.front(), operand, std::nullopt);
  if (!name) return name.error();
  const std::string knobs = spell_knobs(rewrite);
  const std::string rest = knobs.starts_with('.') ? ")" + knobs : ", " + knobs + ")";
  return Change{.place = operand,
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
    if (made && made->name.language() == Language::rust && is_upper(made->name.text().front()))
      return std::nullopt;
    position += 1 + operand.stars;
    if (!operand.keyword.empty() || position <= kCompared || &operand == dropped) continue;
    if (!edits.empty() || to.message_keyword.empty()) return std::nullopt;
    edits.push_back({operand.whole.offset(), 0, to.message_keyword});
  }
  return edits;
}

OrDeclined<Change> replacing_call(Project& project, const Rewrite& rewrite, const Call& call,
                                  const std::string& knobs) {
  const Syntax& to = rewrite.to;
  const Knob& old_knob = rewrite.from.digits;
  const source::Operand* dropped = call.by_keyword(before(old_knob.text, "="));
  if (dropped == nullptr && old_knob)
    dropped = call.by_position(static_cast<size_t>(old_knob.position));
  if (call.name.text() == "WithinULP" && !call.operands.empty()) dropped = &call.operands.back();
  std::optional<std::vector<TextEdit>> named = naming_the_message(call, dropped, to);
  if (!named) return Declined{Refusal::other_operands};

  Change change{.place = call.brackets, .edits = std::move(*named)};
  std::string name(call.callee.text());
  if (std::ranges::count(to.calls, call.name.text()) == 0) {
    OrDeclined<std::string> other =
        callable_name(project, to, successor_of(call.name.text(), to), call.name, call);
    if (!other) return other.error();
    name = std::move(*other);
    std::ranges::move(renaming(call.callee, call.brackets, name), std::back_inserter(change.edits));
  }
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

/// ULPs are relative. In a loop, one absolute bound in their place would blind the small values.
OrDeclined<std::string> relative_bound(const Claims& claims, const Call& call) {
  double needed = 0;
  for (const Claim& claim : claims) {
    const Suggestion& suggestion = claim.want->suggestion;
    for (const Pair& pair : claim.want->comparison().mismatches)
      needed = std::max(needed, pair.largest_gap() / std::abs(pair.expected) * suggestion.headroom /
                                    suggestion.room);
  }
  const Span expected =
      call.operands.empty()
          ? Span{}
          : call.operands[call.name.text().ends_with("_EQ") ? call.operands.size() - 1 : 0].value;
  if (!(needed > 0 && needed < 1) || !expected || contains(expected.text(), "++"))
    return Declined{Refusal::exact_cases};
  return fmt::format("{} * std::abs({})", format_literal(round_up_tidy(needed)),
                     one_line(expected.text()));
}

OrDeclined<Change> with_replacement(Project& project, const Claims& claims) {
  const Site& site = claims.front().want->site;
  const Rewrite rewrite = rewrite_for(claims);
  const bool is_in_a_loop =
      source::scope_of(site.anchor()).nearest(source::ScopeKind::loop) != nullptr;
  const OrDeclined<std::string> knobs =
      site.call && is_in_a_loop && site.anchor().language() == Language::cpp
          ? relative_bound(claims, *site.call)
          : spell_knobs(rewrite);
  if (!knobs) return knobs.error();
  OrDeclined<Change> change = site.call ? replacing_call(project, rewrite, *site.call, *knobs)
                                        : wrapping_operand(project, rewrite, site.operand);
  if (change) change->factors = {widest_factor(claims)};
  return change;
}

/// Where a step of ten overshoots, the advice is an atol. That is followed only where the count of
/// digits stands in the call as a literal, and serves a single comparison.
bool may_drop_digits(const std::vector<Branch>& branches) {
  return branches.size() == 1 &&
         std::ranges::all_of(branches.front().claims, [](const Claim& claim) {
           const Want& want = *claim.want;
           const bool is_literal =
               !claim.step().omitted.empty() || source::as_number(claim.step().value);
           const bool repeats =
               want.cases().has_several ||
               source::scope_of(want.site.anchor()).nearest(source::ScopeKind::loop) != nullptr;
           return want.knob == Move::digits && !want.suggestion.tolerance.digits &&
                  claim.index == 0 && is_literal && !want.is_by_name && !want.site.level->caller &&
                  !repeats;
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
  const bool is_python = step.value.language() == Language::python;
  std::string text;
  for (size_t i = 0; i + 1 < branches.size(); ++i) {
    text += is_python ? fmt::format("{} if {} else ", values[i], branches[i].condition)
                      : fmt::format("{} ? {} : ", branches[i].condition, values[i]);
  }
  text += values.back();
  // A macro would take the comma of `is_same<T, float>` for its own.
  return is_python && (!step.omitted.empty() || stands_alone(step.value)) ? text : "(" + text + ")";
}

OrDeclined<std::string> table_entries(Project& project, const std::vector<Branch>& branches,
                                      const std::vector<std::string>& values) {
  std::vector<std::string> entries;
  for (size_t i = 0; i < branches.size(); ++i) {
    const Claim& claim = branches[i].claims.front();
    const std::optional<Dtype>& dtype = claim.want->finding->dtype;
    const std::string key =
        dtype ? python_type(project, claim.step().value, *dtype, {"numpy", "jax.numpy"}) : "";
    if (key.empty()) return Declined{Refusal::missing_name, "jax.numpy"};
    entries.push_back(key + ": " + values[i]);
  }
  return join(entries, ", ");
}

OrDeclined<Change> with_figures(Project& project, const std::vector<Branch>& branches) {
  const Claim& first = branches.front().claims.front();
  const source::Step& step = first.step();
  Change change{.place = step.value};
  std::vector<std::string> values;
  for (const Branch& branch : branches) {
    const OrDeclined<Figure> figure =
        branch.claims.empty() ? Figure{unchanged_figure(first)} : figure_for(branch.claims);
    if (!figure) return figure.error();
    if (figure->text.empty()) return Declined{Refusal::several_types};
    values.push_back(figure->text);
    change.factors.push_back(figure->factor);
  }
  std::string text = joined_branches(branches, values, step);
  if (step.omitted.empty()) {
    change.description = one_line(fmt::format("{} → {}", step.value.text(), text));
    change.edits = {replacing(step.value, std::move(text))};
    return change;
  }
  if (takes_a_table(*first.want->to) || first.want->way.trail.lacks_entry) {
    const OrDeclined<std::string> entries = table_entries(project, branches, values);
    if (!entries) return entries.error();
    text = first.want->way.trail.lacks_entry ? *entries : "{" + *entries + "}";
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

OrDeclined<Change> change_for(Project& project, const std::vector<Branch>& branches) {
  const Claims& claims = branches.front().claims;
  const Want& want = *claims.front().want;
  if (want.method == Method::setter) return with_setters(claims);
  if (want.method == Method::replacement) return with_replacement(project, claims);
  if (may_drop_digits(branches)) {
    if (OrDeclined<Change> change = with_replacement(project, claims)) return change;
  }
  return with_figures(project, branches);
}

}  // namespace nearmiss::fix
