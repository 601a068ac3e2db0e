#include "fix/find/logged_values.hpp"

#include <algorithm>
#include <cmath>

namespace nearmiss::fix {
namespace {

using source::EvaluatedTrail;

bool is_a_logged_value(const Comparison& comparison, double figure) {
  return std::ranges::any_of(comparison.mismatches, [&](const Pair& pair) {
    const double leeway = pair.slack + 1e-5 * std::abs(figure);
    return std::abs(pair.actual - figure) <= leeway || std::abs(pair.expected - figure) <= leeway;
  });
}

}  // namespace

std::vector<EvaluatedTrail> in_logged_rows(std::vector<EvaluatedTrail> ways,
                                           const Comparison& comparison) {
  const auto is_other_row = [&](const EvaluatedTrail& way) {
    // A row that leaves the tolerance out is itself the trail's last step.
    const source::Trail& trail = way.trail;
    const Span row =
        trail.end || trail.steps.empty() ? trail.end.group() : trail.steps.back().value.last_tree();
    return std::ranges::none_of(row.inside().split({",", ":", "="}), [&](const Span& cell) {
      return cell != way.trail.end &&
             is_a_logged_value(comparison, source::as_number(cell).value_or(NAN));
    });
  };
  if (ways.size() > 1 && !std::ranges::all_of(ways, is_other_row))
    std::erase_if(ways, is_other_row);
  return ways;
}

std::vector<Site> with_logged_values(Project& project, const source::TracedCase& which,
                                     std::vector<Site> sites, const Comparison& comparison,
                                     const Syntax& syntax) {
  if (sites.size() < 2 || comparison.mismatches.empty() || !comparison.samples.empty())
    return sites;
  const auto is_logged = [&](double figure) {
    return std::isnan(figure) || is_a_logged_value(comparison, figure);
  };
  std::erase_if(sites, [&](const Site& site) {
    const auto knob = static_cast<size_t>(syntax.atol.position);
    for (size_t i = 0; site.call && i < std::min<size_t>({2, knob, site.call->operands.size()});
         ++i) {
      if (!site.call->operands[i].keyword.empty()) break;
      if (std::ranges::none_of(
              figures_of(project.names, which, site.level, site.call->operands[i].value),
              is_logged))
        return true;
    }
    return false;
  });
  return sites;
}

}  // namespace nearmiss::fix
