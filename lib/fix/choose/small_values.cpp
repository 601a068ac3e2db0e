#include "fix/choose/small_values.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "fix/write/local_names.hpp"
#include "numeric/printed.hpp"
#include "verdict/limits.hpp"

namespace nearmiss::fix {
namespace {

using source::ScopeKind;

bool has_an_rtol(const Syntax& syntax) {
  return syntax.rtol && syntax.rtol.text != syntax.atol.text;
}

bool outgrows_its_bound(const TracedRequest& traced) {
  const bool is_absolute = traced.knob == KnobKind::digits || traced.knob == KnobKind::atol;
  return is_absolute && traced.method != EditKind::setter && !traced.wanted->moves_rtol &&
         traced.target > kLargestTrustedFactor * traced.current;
}

/// Whether each round of a loop around the place gives the name its value.
bool is_set_by_a_loop(const Span& name) {
  const Scope& here = source::scope_of(name);
  const Scope* outermost = nullptr;
  for (const Scope* scope = &here; scope != scope->owner(); scope = scope->parent) {
    if (scope->kind == ScopeKind::loop) outermost = scope;
  }
  if (outermost == nullptr || !name.is(source::TokenKind::name)) return false;
  const Span before = outermost->head.through(name);
  return std::ranges::any_of(
      name.file->outline.bindings(here.owner(), name.text()),
      [&](const source::Binding& binding) { return before.holds(binding.name); });
}

/// Whether the call is safe to evaluate twice, as one on the loop's own values is. `next()` and
/// `draw(rng)` are not.
bool is_safe_to_repeat(const Call& call) {
  const auto is_fixed = [](const source::Operand& operand) {
    const Span& value = operand.value;
    return !value.is(source::TokenKind::name) || is_set_by_a_loop(value);
  };
  if (is_set_by_a_loop(call.qualifier()))
    return source::scope_of(call.name).nearest(ScopeKind::loop)->head.mentions({"const"});
  return !call.operands.empty() &&
         (call.qualifier().text() == "std" || std::ranges::all_of(call.operands, is_fixed));
}

/// One of the values that are compared, if writing it again changes nothing. The plainer is safer.
Span repeatable_operand(const Call& call) {
  std::vector<Span> values;
  const bool is_a_matcher = call.name.language() == Language::cpp &&
                            !starts_with_any(call.name.text(), {"EXPECT_", "ASSERT_"});
  for (size_t i = is_a_matcher ? 1 : 2; i-- > 0;) {
    if (const source::Operand* operand = call.by_position(i)) values.push_back(operand->value);
  }
  std::erase_if(values, [](const Span& value) {
    return contains_any(value.text(), {"++", "--", "+=", "-="}) || value.mentions({"="});
  });
  std::ranges::stable_partition(values, [](const Span& it) { return calls_in(it).empty(); });
  const auto found = std::ranges::find_if(values, [](const Span& value) {
    return std::ranges::all_of(calls_in(value), is_safe_to_repeat);
  });
  return found == values.end() ? Span{} : *found;
}

/// The values that missed. For `abs(a - b) < limit`, they are those that the log explains it by.
const std::vector<Pair>& failing_pairs(const Comparison& comparison) {
  const bool is_a_limit = comparison.metric == Metric::bound && comparison.mismatches.empty();
  return is_a_limit ? comparison.samples : comparison.mismatches;
}

bool serves_many_values(const TracedRequest& traced) {
  return is_in_a_loop(traced.site) || (traced.cases().selector.name.empty() &&
                                       may_have_passing_cases(traced.cases(), *traced.request));
}

/// 0 if one of the errors is too large for its own value, as where terms cancel.
double relative_need(const TracedRequest& traced) {
  double needed = 0;
  for (const Pair& pair : failing_pairs(traced.comparison()))
    needed = std::max(needed, pair.largest_gap() / std::abs(pair.expected));
  const bool is_relative = needed <= wide_budget(traced.measured().precision.dtype);
  return is_relative ? needed * traced.wanted->headroom / traced.wanted->room : 0;
}

}  // namespace

bool is_in_a_loop(const Site& site) {
  return source::scope_of(site.anchor()).nearest(ScopeKind::loop) != nullptr;
}

std::optional<std::string> relative_bound(const EditCandidates& candidates) {
  const TracedRequest& first = *candidates.front().traced;
  double needed = 0;
  for (const EditCandidate& candidate : candidates) {
    const double own = relative_need(*candidate.traced);
    if (!(own > 0 && own < 1)) return std::nullopt;
    needed = std::max(needed, own);
  }
  const Span value = first.site.call ? repeatable_operand(*first.site.call) : Span{};
  if (!value || value.language() == Language::rust) return std::nullopt;
  const bool is_python = value.language() == Language::python;
  if (is_python && is_shadowed(value, "min")) return std::nullopt;
  // An infinite bound would let any value match an infinity.
  return fmt::format(
      fmt::runtime(is_python ? "{} * min(abs({}), 1e308)" : "{} * std::fmin(std::fabs({}), 1e308)"),
      format_literal(round_up_tidy(needed)), one_line(value.text()));
}

bool takes_a_relative_bound(const EditCandidates& candidates) {
  const TracedRequest& first = *candidates.front().traced;
  const auto is_here = [&](const EditCandidate& candidate) {
    return candidate.index == 0 && candidate.traced->site.anchor() == first.site.anchor();
  };
  const auto outgrows = [](const EditCandidate& candidate) {
    return outgrows_its_bound(*candidate.traced);
  };
  return first.method == EditKind::figure && first.current > 0 && !has_an_rtol(*first.to) &&
         first.to->atol.position > 0 && contains(first.to->form, "$expected") &&
         first.to->language == Language::cpp && serves_many_values(first) &&
         std::ranges::all_of(candidates, is_here) && std::ranges::any_of(candidates, outgrows) &&
         relative_bound(candidates);
}

bool should_move_its_rtol(const TracedRequest& traced) {
  return has_an_rtol(*traced.from) && serves_many_values(traced) && outgrows_its_bound(traced) &&
         relative_need(traced) > 0;
}

bool hides_small_values(const TracedRequest& traced) {
  if (!outgrows_its_bound(traced) || relative_need(traced) == 0) return false;
  const Comparison& comparison = traced.comparison();
  const double material = material_error(budget(traced.measured().precision.dtype));
  const auto is_blurred = [&](const Pair& pair) {
    const double limit = material * std::abs(pair.expected);
    return limit > traced.current && limit < traced.target;
  };
  if (!has_an_rtol(*traced.to) && std::ranges::any_of(comparison.samples, is_blurred)) return true;
  // The rounds that passed are not in the log, and their values are taken to be about 1.
  return serves_many_values(traced) &&
         std::ranges::any_of(failing_pairs(comparison), [](const Pair& pair) {
           return std::abs(pair.expected) > kUnseenScale;
         });
}

}  // namespace nearmiss::fix
