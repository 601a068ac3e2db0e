#include "verdict/doubts.hpp"

#include <algorithm>
#include <cmath>

#include "facts/measure.hpp"

namespace nearmiss {
namespace {

/// The test has shown what the code achieves. Any change can cost it the last place.
std::optional<Reason> many_times_over(const VerdictInput& input) {
  const double epsilons = input.error().strict / epsilon(input.measured.precision.dtype);
  const std::optional<double>& over = input.measured.over;
  if (!input.code_has_changed() || (over && *over <= kNearMiss) || epsilons <= kNearMiss)
    return std::nullopt;
  return Reason{Rule::many_times_over, over, kNearMiss};
}

/// Large elements beside it do not show that a small one is what is left of large terms.
std::optional<Reason> small_element(const VerdictInput& input) {
  const double residue = kFewRoundings * epsilon(input.measured.precision.dtype) *
                         std::min(input.error().largest_size, kUnseenScale);
  if (input.test.op_kind >= OpKind::accumulating) return std::nullopt;
  for (const Pair& pair : differing_pairs(input.comparison)) {
    const double gap = pair.gap() - pair.slack;
    const double limit = gross_error(input.own_budget());
    const bool is_told_from_zero =
        std::abs(pair.expected) > input.comparison.tolerance.atol.value_or(0);
    if (!is_told_from_zero || gap <= residue || gap <= limit * scale_of(pair, Scale::larger) ||
        input.error().scale_basis != ScaleBasis::shown)
      continue;
    return Reason{.rule = Rule::small_element,
                  .measured = gap / scale_of(pair, Scale::larger),
                  .limit = limit,
                  .subject = describe_pair(pair)};
  }
  return std::nullopt;
}

/// A root of a mean of squares shows more of one element than a plain mean does.
std::optional<Reason> mean_hides(const VerdictInput& input) {
  const bool is_squared = input.comparison.metric == Metric::squared;
  if (!is_squared && !input.comparison.is_mean) return std::nullopt;
  const double limit = gross_error(0) / (is_squared ? std::sqrt(kMostElements) : kMostElements);
  if (input.error().strict < limit) return std::nullopt;
  return input.about_error(Rule::mean_hides, input.error().strict, limit);
}

}  // namespace

std::optional<Reason> find_doubt(const VerdictInput& input) {
  if (input.test.same_code) return std::nullopt;
  for (const auto look : {many_times_over, small_element, mean_hides}) {
    if (std::optional<Reason> doubt = look(input)) return doubt;
  }
  return std::nullopt;
}

}  // namespace nearmiss
