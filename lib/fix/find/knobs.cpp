#include "fix/find/knobs.hpp"

#include <algorithm>

#include "source/tolerance_names.hpp"
#include "support/lists.hpp"
#include "support/words.hpp"

namespace nearmiss::fix {
namespace {

using source::Trail;

const Knob& knob_of(const Syntax& syntax, KnobKind knob) {
  if (knob == KnobKind::digits) return syntax.digits;
  if (knob == KnobKind::ulps) return syntax.ulps;
  return knob == KnobKind::rtol ? syntax.rtol : syntax.atol;
}

/// `Approx(x).epsilon(1e-5)`: the last setter of that name counts.
std::vector<Trail> follow_setter(Project& project, const source::TracedCase& which,
                                 const Site& site, const Knob& knob) {
  const std::string_view name = before(after(knob.text, "."), "(");
  Span last = site.call->brackets;
  Span given;
  while (last.next().text() == "." && last.next().next().next().is_group("(")) {
    last = last.next().next().next();
    if (last.previous().text() == name) given = last.inside();
  }
  if (given) return follow(project.names, which, {.level = site.level}, given);
  return {
      {.steps = {{.value = last, .level = site.level, .omitted = knob.text}}, .level = site.level}};
}

source::Slot slot_of(const Knob& knob, const Call& call) {
  source::Slot slot{.position = static_cast<size_t>(knob.position), .text = "$value"};
  if (!contains(knob.text, "=")) return slot;
  slot.keyword = trim(before(knob.text, "="));
  slot.text = std::string(knob.text.substr(0, knob.text.find_first_of("{$"))) + "$value";
  const source::Operand* own = call.by_keyword(slot.keyword);
  if (own == nullptr && call.by_keyword(knob.shared_keyword) != nullptr)
    slot.keyword = knob.shared_keyword;
  return slot;
}

bool may_name(std::string_view keyword, KnobKind knob) {
  if (knob == KnobKind::digits)
    return has_word(keyword, {"decimal", "decimals", "places", "digits", "ndigits"});
  if (has_word(keyword, {"rtol", "rel", "relative", "reltol"})) return knob == KnobKind::rtol;
  if (has_word(keyword, {"atol", "abs", "absolute", "abstol"})) return knob == KnobKind::atol;
  return source::sounds_like_a_tolerance(keyword) || has_word(keyword, {"delta"});
}

}  // namespace

std::vector<source::EvaluatedTrail> trace_knob(Project& project, const source::TracedCase& which,
                                               const Site& site, const Syntax& syntax,
                                               KnobKind kind) {
  const Knob& knob = knob_of(syntax, kind);
  if (!knob) return {};
  std::vector<Trail> trails;
  if (!site.call) {
    trails = follow(project.names, which, {.level = site.level}, site.operand);
  } else if (syntax.edits.evaluate) {
    if (!site.call->operands.empty())
      trails =
          follow(project.names, which, {.level = site.level}, site.call->operands.back().value);
  } else if (knob.text.starts_with('.')) {
    trails = follow_setter(project, which, site, knob);
  } else {
    trails = follow(project.names, which, site.level, *site.call, slot_of(knob, *site.call),
                    takes_a_table(syntax) ? source::Shape::by_type : source::Shape::single);
  }
  return derive(project.names, which, std::move(trails));
}

std::vector<source::EvaluatedTrail> trace_arguments(Project& project,
                                                    const source::TracedCase& which,
                                                    const Site& call, KnobKind knob) {
  // The values that are compared come first.
  constexpr size_t kCompared = 2;
  std::vector<Trail> trails;
  const std::vector<source::Operand>& operands = call.call->operands;
  for (size_t i = 0; i < operands.size(); ++i) {
    const std::string_view keyword = operands[i].keyword;
    if (keyword.empty() ? i < kCompared || operands[i].stars > 0 : !may_name(keyword, knob))
      continue;
    std::vector<Trail> more =
        follow(project.names, which, {.level = call.level}, operands[i].value);
    move_to_end(trails, more);
  }
  return derive(project.names, which, std::move(trails));
}

KnobKind other_than(KnobKind knob) {
  return knob == KnobKind::rtol ? KnobKind::atol : KnobKind::rtol;
}

bool takes_a_table(const Syntax& syntax) {
  return contains(syntax.rtol.text, "$dtype");
}

std::optional<double> part_of(const Tolerance& tolerance, KnobKind knob) {
  if (knob == KnobKind::digits) return tolerance.digits;
  if (knob == KnobKind::ulps) return tolerance.ulps;
  return knob == KnobKind::rtol ? tolerance.rtol : tolerance.atol;
}

}  // namespace nearmiss::fix
