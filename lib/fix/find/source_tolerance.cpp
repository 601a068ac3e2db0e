#include "fix/find/source_tolerance.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "fix/find/logged_values.hpp"

namespace nearmiss::fix {
namespace {

/// `abs(a - b)` or `(a - b).abs()`.
bool is_absolute_difference(const Span& error) {
  const std::optional<Call> call = source::as_call(error);
  if (!call || !is_one_of(call->name.text(), {"abs", "fabs"})) return false;
  const auto difference = source::as_arithmetic(
      source::unwrapped(call->operands.empty() ? call->qualifier() : call->brackets));
  return difference && difference->sign.text() == "-";
}

/// The values that the source may give this knob. If there are several, those that would have
/// passed are dropped.
std::set<double> figures_in_source(Project& project, const TracedRequest& traced, KnobKind knob) {
  std::set<double> figures;
  for (const Site& site : likely_sites(project, traced)) {
    for (const source::EvaluatedTrail& way : in_logged_rows(
             trace_knob(project, case_of(traced), site, *traced.from, knob), traced.comparison())) {
      // An epsilon of unknown type gives several.
      if (way.figures.size() == 1 && std::isfinite(way.figures.front()))
        figures.insert(way.figures.front());
    }
  }
  const Observed& error = traced.measured().observed;
  const double needed = (knob == KnobKind::rtol ? error.max_rel : error.max_abs).value_or(HUGE_VAL);
  while (figures.size() > 1 && *figures.rbegin() >= needed) figures.erase(*figures.rbegin());
  return figures;
}

bool may_lack_a_figure(const TracedRequest& traced) {
  const std::vector<Site>& sites = traced.assertion->sites.assertions;
  // One argument that is either kind of limit has its value in the log.
  const bool has_one_limit = traced.from->rtol && traced.from->rtol.text == traced.from->atol.text;
  if (traced.method != EditKind::figure || traced.knob >= KnobKind::digits || sites.empty() ||
      has_one_limit)
    return false;
  // A limit is an atol only if what it bounds is a plain difference.
  const Tolerance& logged = traced.request->now;
  return sites.front().call || (!logged.atol && !logged.rtol &&
                                std::ranges::all_of(sites, is_absolute_difference, &Site::error));
}

}  // namespace

OrDeclined<std::optional<SourceTolerance>> tolerance_in_source(Project& project,
                                                               const TracedRequest& started) {
  using Found = std::optional<SourceTolerance>;
  if (!may_lack_a_figure(started)) return Found{};
  SourceTolerance found{started.request->now, !started.assertion->sites.assertions.front().call};
  bool adds_one = false;
  for (const KnobKind knob : {KnobKind::rtol, KnobKind::atol}) {
    std::optional<double>& part =
        knob == KnobKind::rtol ? found.tolerance.rtol : found.tolerance.atol;
    if ((part && !adds_one) || (found.is_a_limit && knob == KnobKind::rtol)) continue;
    const std::set<double> figures = figures_in_source(project, started, knob);
    if (figures.size() > 1) return Declined{DeclineReason::ambiguous_call};
    part = figures.empty() ? std::nullopt : std::optional(*figures.begin());
    adds_one = adds_one || part;
  }
  if (!adds_one) return Found{};
  const Comparison& comparison = started.comparison();
  const auto would_pass = [&](const Pair& pair) {
    return passes(comparison.rule, found.tolerance, pair, Dtype::f64);
  };
  if (!comparison.mismatches.empty() && std::ranges::all_of(comparison.mismatches, would_pass))
    return Declined{DeclineReason::changed};
  return Found{found};
}

}  // namespace nearmiss::fix
