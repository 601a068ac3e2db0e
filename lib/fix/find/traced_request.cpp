#include "fix/find/traced_request.hpp"

#include <algorithm>

#include "fix/find/logged_values.hpp"
#include "support/lists.hpp"

namespace nearmiss::fix {

using source::EvaluatedTrail;
using source::Step;

bool is_editable(const Syntax& syntax) {
  if (syntax.language == Language::other) return false;
  return !syntax.calls.empty() || syntax.edits.is_an_inequality || syntax.edits.is_an_equality;
}

TracedRequest start_tracing(const EditRequest& request, std::shared_ptr<const Assertion> assertion,
                            const Families& families) {
  const Syntax& from = families.syntax(request.seen.comparison->family);
  TracedRequest traced{&request, &request.wanted, &from, &families.syntax(request.wanted.family),
                       std::move(assertion)};
  traced.variant = variant_of(traced.cases(), traced.assertion->sites, request);
  traced.knob = request.wanted.moves_rtol ? KnobKind::rtol : KnobKind::atol;
  const auto is_exact = [&](const Site& site) {
    return site.call && has_item(from.edits.exact_calls, site.call->name.text());
  };
  if (from.edits.evaluate) {
    traced.method = EditKind::setter;
  } else if (from.digits && request.now.digits) {
    traced.knob = KnobKind::digits;
  } else if (!from.advice.replacement.empty() ||
             (!request.now.atol &&
              std::ranges::any_of(traced.assertion->sites.assertions, is_exact))) {
    traced.method = EditKind::replacement;
  } else if (request.wanted.tolerance.ulps) {
    traced.knob = KnobKind::ulps;
  }
  return traced;
}

source::TracedCase case_of(const TracedRequest& traced) {
  source::TracedCase which{traced.variant, &traced.request->test};
  if (which.variant.element_type.empty() && traced.dtype())
    which.variant.element_type = name_of(*traced.dtype());
  return which;
}

std::vector<Site> likely_sites(Project& project, const TracedRequest& traced) {
  return with_logged_values(project, case_of(traced), traced.assertion->sites.assertions,
                            traced.comparison(), *traced.from);
}

std::optional<TracedRequest> companion_of(Project& project, const TracedRequest& traced,
                                          const Step& step) {
  const KnobsToWrite written = traced.to->written;
  const bool is_needed = written == KnobsToWrite::both || traced.way.trail.has_joint_default ||
                         (written == KnobsToWrite::rtol_with_atol && traced.knob == KnobKind::atol);
  const bool has_two = traced.knob == KnobKind::atol || traced.knob == KnobKind::rtol;
  if (!is_needed || !has_two || traced.method != EditKind::figure || !traced.way.trail.is_blank())
    return std::nullopt;
  TracedRequest other = traced;
  other.is_companion = true;
  other.knob = other_than(traced.knob);
  const std::optional<double> value = part_of(traced.wanted->tolerance, other.knob);
  for (EvaluatedTrail& way : trace_knob(project, {traced.variant, &traced.request->test},
                                        traced.site, *traced.from, other.knob)) {
    std::vector<Step>& steps = way.trail.steps;
    while (!steps.empty() && !steps.back().is_editable) steps.pop_back();
    if (!value || steps.empty() || !way.trail.is_blank() || !way.is_direct ||
        source::statement_of(steps.back().value) != source::statement_of(step.value))
      continue;
    other.way = std::move(way);
    other.current = other.target = *value;
    return other;
  }
  return std::nullopt;
}

std::vector<EvaluatedTrail> ways_for(Project& project, const TracedRequest& traced,
                                     const source::Variant& other) {
  const std::string_view selector = traced.cases().selector.name;
  source::TracedCase which{other};
  if (other.element_type.empty()) which.set_apart_by = selector.empty() ? "self" : selector;
  if (traced.site.in_test && !reaches(which, traced.site.in_test)) return {};
  if (traced.method == EditKind::replacement) return {traced.way};
  return traced.is_by_name ? trace_arguments(project, which, traced.site, traced.knob)
                           : trace_knob(project, which, traced.site, *traced.from, traced.knob);
}

}  // namespace nearmiss::fix
