#include "fix/find/trace.hpp"

#include <algorithm>
#include <cmath>

#include "fix/choose/small_values.hpp"
#include "fix/find/logged_values.hpp"
#include "numeric/dtype_names.hpp"
#include "source/type_names.hpp"
#include "support/lists.hpp"

namespace nearmiss::fix {
namespace {

using source::EvaluatedTrail;
using source::Step;

enum class Fit : uint8_t { no, unknown, yes };

bool is_about(double logged, double written) {
  return std::abs(logged - written) <= kLoggedSlack * std::abs(written);
}

bool reaches_the_test(const TracedRequest& traced) {
  return std::ranges::any_of(traced.way.trail.steps,
                             [](const Step& step) { return !step.level->caller; });
}

std::string without_comments(const Span& span) {
  std::string code;
  for (size_t i = 0; i < span.size(); ++i) code += span[i];
  return code;
}

/// `{**SHARED, "rtol": x}` changes rtol for every case, so it is allowed only if all had the same.
bool may_override_an_entry(const TracedRequest& traced) {
  const auto is_in_a_row = [](const Step& step) {
    return step.binding != nullptr && step.fixture == nullptr &&
           (step.binding->how == source::BindingKind::parameter ||
            step.binding->how == source::BindingKind::element);
  };
  return traced.is_verified && traced.way.is_direct && !traced.differs_by_case &&
         traced.knob != KnobKind::digits &&
         std::ranges::none_of(traced.way.trail.steps, is_in_a_row);
}

/// Where a knob's place is not known, a tolerance that is given by position may be that knob.
bool may_be_given_by_position(const TracedRequest& traced) {
  const Knob& knob = traced.knob == KnobKind::rtol ? traced.from->rtol : traced.from->atol;
  const std::vector<Step>& steps = traced.way.trail.steps;
  if (traced.knob == KnobKind::digits || knob.position >= 0 || !traced.site.call ||
      steps.front().omitted.empty() || traced.site.anchor().language() != Language::python)
    return false;
  const auto operands = std::span(traced.site.call->operands);
  const size_t compared = contains(traced.from->form, "$expected") ? 2 : 0;
  return std::ranges::any_of(
      operands.subspan(std::min(compared, operands.size())), [](const source::Operand& operand) {
        const double figure = source::as_number(operand.value).value_or(0);
        return operand.keyword.empty() && operand.stars == 0 &&
               ((figure > 0 && figure < 1) || contains(lower(operand.value.text()), "tol"));
      });
}

/// Whether the helper is seen to use a default or a figure of its own, and so no argument.
bool is_set_by_the_helper(const TracedRequest& traced) {
  const source::Trail& trail = traced.way.trail;
  if (!trail.is_left_out()) return traced.is_verified && source::as_number(trail.end);
  return traced.site.call &&
         std::ranges::none_of(traced.site.call->operands, &source::Operand::stars);
}

struct WeighedWay {
  const Site* site;
  EvaluatedTrail way;
  Fit fit;
  double figure = 0;
};

class RequestTracer {
 public:
  RequestTracer(Project& project, TracedRequest traced)
      : project_(project),
        traced_(std::move(traced)),
        sites_(traced_.assertion->sites),
        logged_(traced_.request->now),
        case_(case_of(traced_)) {}

  OrDeclined<TracedRequest> trace() && {
    const NewTolerance& wanted = traced_.request->wanted;
    if (traced_.tightens() && traced_.method != EditKind::figure)
      return Declined{DeclineReason::unsupported_assertion};
    if (traced_.method == EditKind::replacement) return replacement();
    if (traced_.method == EditKind::setter && (!traced_.dtype() || compares_in_another_type()))
      return Declined{DeclineReason::several_types};

    OrDeclined<TracedRequest> first = with_knob(traced_.knob, wanted);
    const bool will_do = first ? reaches_the_test(*first) && !should_move_its_rtol(*first)
                               : first.error().reason != DeclineReason::tolerance_not_found;
    const std::optional<NewTolerance>& fallback = traced_.request->fallback;
    if (will_do || !fallback || traced_.knob >= KnobKind::digits) return first;
    // A helper may pass on only the other knob, and a loop's small values need their atol.
    OrDeclined<TracedRequest> second = with_knob(other_than(traced_.knob), *fallback);
    return second && reaches_the_test(*second) ? second : first;
  }

 private:
  /// In `assert_approx_eq::<f32>`, f32's setter is the one in force, whatever the tensor holds.
  bool compares_in_another_type() {
    return std::ranges::any_of(sites_.assertions, [&](const Site& site) {
      const Span generics = site.call->brackets.previous();
      const Span given = generics.is_group("<") ? generics.inside() : Span{};
      const source::Bindings alias = project_.names.resolve(given);
      const std::optional<Dtype> type =
          from_name<Dtype>(source::type_named(alias.empty() ? given : alias.front()->value));
      return type && precision_name(*type) != precision_name(*traced_.dtype());
    });
  }

  OrDeclined<TracedRequest> replacement() {
    std::vector<Site> sites = likely_sites(project_, traced_);
    std::erase_if(sites, [&](const Site& site) {
      return !traced_.from->edits.exact_calls.empty() &&
             !has_item(traced_.from->edits.exact_calls, site.call->name.text());
    });
    if (sites.empty())
      return Declined{traced_.from->edits.is_an_equality || traced_.from->takes_arguments
                          ? DeclineReason::tolerance_not_found
                          : DeclineReason::unsupported_assertion};
    if (sites.size() > 1) return Declined{DeclineReason::ambiguous_call};
    traced_.site = sites.front();
    traced_.target = part_of(traced_.wanted->tolerance, traced_.knob).value_or(0);
    traced_.way.trail.steps = {{.value = traced_.site.anchor(), .level = traced_.site.level}};
    traced_.is_verified = true;
    add_calls(traced_.site, traced_.uses);
    return traced_;
  }

  static void add_calls(const Site& site, std::vector<Span>& uses) {
    for (const source::Level* level = site.level.get(); level != nullptr;
         level = level->caller.get()) {
      if (level->call) uses.push_back(level->call->name);
    }
  }

  WeighedWay compare_with_log(const Site& site, EvaluatedTrail way, KnobKind knob) const {
    const std::optional<double> logged = part_of(logged_, knob);
    if (traced_.method == EditKind::setter) {
      const auto written = traced_.from->edits.evaluate(
          without_comments(way.trail.end), traced_.comparison().rule, *traced_.dtype());
      const auto agrees = [&](KnobKind part) {
        return !part_of(logged_, part) ||
               is_about(*part_of(logged_, part), part_of(*written, part).value_or(0));
      };
      const Fit fit = !written                                           ? Fit::unknown
                      : agrees(KnobKind::atol) && agrees(KnobKind::rtol) ? Fit::yes
                                                                         : Fit::no;
      return {&site, std::move(way), fit, logged.value_or(0)};
    }
    WeighedWay weighed{&site, std::move(way), Fit::no, logged.value_or(0)};
    for (const double figure : weighed.way.figures) {
      if (logged && (knob == KnobKind::digits ? figure == *logged : is_about(*logged, figure)))
        return {&site, std::move(weighed.way), Fit::yes, figure};
      if (!logged || std::isnan(figure)) weighed.fit = Fit::unknown;
    }
    return weighed;
  }

  /// The trails that may give the logged tolerance. If one certainly does, its site's trails that
  /// cannot be worked out are dropped.
  std::vector<WeighedWay> ways_among(const std::vector<Site>& sites,
                                     const source::TracedCase& which, KnobKind knob, bool by_name) {
    std::vector<WeighedWay> all;
    for (const Site& site : sites) {
      std::vector<WeighedWay> own;
      for (EvaluatedTrail& way :
           by_name ? trace_arguments(project_, which, site, knob)
                   : in_logged_rows(trace_knob(project_, which, site, *traced_.from, knob),
                                    traced_.comparison()))
        own.push_back(compare_with_log(site, std::move(way), knob));
      const bool is_seen = by_name || has_item(own, Fit::yes, &WeighedWay::fit);
      for (WeighedWay& weighed : own) {
        if (weighed.fit == Fit::no && !by_name) note_mismatch(weighed.way);
        if (weighed.fit >= (is_seen ? Fit::yes : Fit::unknown)) all.push_back(std::move(weighed));
      }
    }
    return all;
  }

  /// A keyword beside `**options` would be given twice for a case whose options have it.
  bool is_unpacked_for_other_cases(const TracedRequest& traced) {
    const auto is_given = [](const EvaluatedTrail& way) { return !way.trail.is_left_out(); };
    return traced.way.trail.is_left_out() && traced.site.in_test.mentions({"**"}) &&
           !traced.way.trail.lacks_entry &&
           std::ranges::any_of(trace_knob(project_, {}, traced.site, *traced.from, traced.knob),
                               is_given);
  }

  /// A figure in a statement that the log echoes cannot have changed.
  void note_mismatch(const EvaluatedTrail& way) {
    const Span& end = way.trail.end;
    const bool is_in_call =
        end && end.language() != Language::python &&
        contains(source::squeezed(traced_.comparison().call), source::squeezed(end.text()));
    has_other_figures_ = true;
    has_changed_ = has_changed_ ||
                   (!is_in_call && std::ranges::none_of(sites_.echoed, [&](const Span& echoed) {
                     return echoed.holds(end);
                   }));
  }

  OrDeclined<TracedRequest> with_knob(KnobKind knob, const NewTolerance& wanted) {
    const std::vector<Site> sites = likely_sites(project_, traced_);
    has_changed_ = has_other_figures_ = false;
    std::vector<WeighedWay> ways = ways_among(sites, case_, knob, false);
    // The type in the log need not be the one that the source branches on.
    if (ways.empty() && traced_.cases().selector.name.empty())
      ways = ways_among(sites, {{case_.variant.type_of_self}, case_.logged}, knob, false);
    OrDeclined<TracedRequest> found = merged(ways, knob, wanted);
    if (found && may_be_given_by_position(*found)) return Declined{DeclineReason::other_operands};
    if (found && is_unpacked_for_other_cases(*found))
      return Declined{DeclineReason::tolerance_not_found};
    if (found ? reaches_the_test(*found) || is_set_by_the_helper(*found)
              : found.error().reason != DeclineReason::tolerance_not_found)
      return found;
    OrDeclined<TracedRequest> by_name =
        merged(ways_among(sites_.helper_calls, case_, knob, true), knob, wanted);
    if (!by_name) return found;
    by_name->is_by_name = true;
    return by_name;
  }

  OrDeclined<TracedRequest> merged(const std::vector<WeighedWay>& ways, KnobKind knob,
                                   const NewTolerance& wanted) const {
    if (ways.empty())
      return Declined{has_changed_ ? DeclineReason::changed : DeclineReason::tolerance_not_found};
    const WeighedWay& first = ways.front();
    TracedRequest traced = traced_;
    traced.wanted = &wanted;
    traced.site = *first.site;
    traced.knob = knob;
    traced.way = first.way;
    traced.is_verified = true;
    const Span& end = first.way.trail.end;
    const bool is_looked_up =
        first.fit != Fit::yes && !source::as_arithmetic(end) && !source::as_call(end);
    traced.differs_by_case = has_other_figures_ || is_looked_up ||
                             first.way.trail.key_of_the_case || first.way.trail.has_other_rows;
    for (const WeighedWay& weighed : ways) {
      const std::vector<Step>& steps = weighed.way.trail.steps;
      for (Step& own : traced.way.trail.steps) {
        own.is_editable =
            own.is_editable && std::ranges::any_of(steps, [&](const Step& step) {
              return step.is_editable && step.value == own.value && step.omitted == own.omitted;
            });
      }
      for (const Step& step : steps) traced.uses.push_back(source::last_name(step.use));
      add_calls(*weighed.site, traced.uses);
      traced.is_verified = traced.is_verified && weighed.fit == Fit::yes;
    }
    for (Step& step : traced.way.trail.steps) {
      if (!step.unpacked_key.empty() && !may_override_an_entry(traced)) step.is_editable = false;
    }
    if (std::ranges::none_of(traced.way.trail.steps, &Step::is_editable))
      return Declined{first.site != ways.back().site ? DeclineReason::ambiguous_call
                                                     : DeclineReason::tolerance_not_found};
    if (!part_of(logged_, knob) && !traced.way.trail.is_blank() &&
        traced.method == EditKind::figure)
      return Declined{DeclineReason::tolerance_not_found};
    traced.current = knob == KnobKind::digits ? logged_.atol.value_or(0) : first.figure;
    traced.target =
        part_of(wanted.tolerance, knob == KnobKind::digits ? KnobKind::atol : knob).value_or(0);
    // `significant=` is replaced by a relative tolerance.
    if (knob == KnobKind::digits && wanted.moves_rtol)
      return Declined{DeclineReason::unsupported_assertion};
    return traced;
  }

  Project& project_;
  TracedRequest traced_;
  const Sites& sites_;
  const Tolerance& logged_;
  source::TracedCase case_;
  bool has_changed_ = false;
  bool has_other_figures_ = false;
};

}  // namespace

OrDeclined<TracedRequest> trace(Project& project, TracedRequest started) {
  return RequestTracer(project, std::move(started)).trace();
}

}  // namespace nearmiss::fix
