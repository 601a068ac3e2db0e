#include "evidence/fold.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "numeric/maximum.hpp"

namespace nearmiss {
namespace {

constexpr size_t kMostPairs = 24;
constexpr size_t kMostAssertions = 200;

bool is_same_assertion(const Comparison& a, const Comparison& b) {
  const bool scalars =
      a.metric == Metric::bound || (!a.total && !b.total && !a.max_rel && !b.max_rel);
  // A tolerance that the test computes per element differs from one failure to the next.
  const bool computed = !a.tolerance_expression.empty() || a.tolerance_is_computed;
  return scalars && a.family == b.family && a.metric == b.metric && a.frames == b.frames &&
         a.call == b.call && a.integers == b.integers &&
         a.aggregates.empty() == b.aggregates.empty() &&
         (a.tolerance == b.tolerance || (computed && a.metric != Metric::bound));
}

/// Evenly spaced, so that what is kept still shows the data's scale.
std::vector<Pair> spread(const std::vector<Pair>& pairs, size_t count) {
  std::vector<Pair> kept;
  kept.reserve(kMostPairs);
  for (size_t i = 0; i < count; ++i) kept.push_back(pairs[i * pairs.size() / count]);
  return kept;
}

void thin_out(std::vector<Pair>& pairs, const Comparison& comparison) {
  if (pairs.size() <= kMostPairs) return;
  const Scale scale = comparison.rule.scale;
  const double atol = comparison.tolerance.atol.value_or(0);
  const double rtol = comparison.tolerance.rtol.value_or(0);
  const std::vector<std::function<double(const Pair&)>> demands{
      [](const Pair& pair) { return pair.largest_gap(); },
      [&](const Pair& pair) { return pair.largest_gap() - rtol * scale_of(pair, scale); },
      [&](const Pair& pair) { return pair.largest_gap() / scale_of(pair, scale); },
      [&](const Pair& pair) { return (pair.largest_gap() - atol) / scale_of(pair, scale); },
      [](const Pair& pair) { return pair.largest_gap() / pair.allowed.value_or(1); },
      [](const Pair& pair) { return pair.gap() * relative_gap(pair, Scale::larger); },
      [](const Pair& pair) { return pair.is_finite() ? 0.0 : 1.0; }};
  std::vector<Pair> kept = spread(pairs, kMostPairs - demands.size());
  for (const auto& demand : demands) {
    const Pair& worst = *std::ranges::max_element(pairs, {}, [&](const Pair& pair) {
      const double value = demand(pair);
      return std::isnan(value) ? 0 : value;
    });
    if (std::ranges::find(kept, worst) == kept.end()) kept.push_back(worst);
  }
  pairs = std::move(kept);
}

/// The largest relative error that it shows; a NaN or an infinity outranks any.
double severity_of(const Comparison& comparison) {
  std::optional<double> worst;
  for (const Pair& pair : comparison.mismatches)
    update_max(worst, pair.is_finite() ? relative_gap(pair, Scale::larger) : HUGE_VAL);
  if (!worst && comparison.max_rel) worst = std::min(comparison.max_rel->value, 2.0);
  if (comparison.max_abs && (!worst || !std::isfinite(comparison.max_abs->value)))
    worst = comparison.max_abs->value;
  const bool is_gravest =
      comparison.non_finite || comparison.integers || std::isnan(worst.value_or(0));
  return is_gravest ? HUGE_VAL : worst.value_or(0);
}

}  // namespace

void keep_worst(std::vector<Comparison>& comparisons) {
  if (comparisons.size() <= kMostAssertions) return;
  std::vector<std::pair<double, size_t>> ranked;
  ranked.reserve(comparisons.size());
  for (const Comparison& comparison : comparisons)
    ranked.emplace_back(-severity_of(comparison), ranked.size());
  std::ranges::sort(ranked);
  ranked.resize(kMostAssertions);
  std::ranges::sort(ranked, {}, &std::pair<double, size_t>::second);
  std::vector<Comparison> kept;
  kept.reserve(kMostAssertions);
  for (const auto& [severity, index] : ranked) kept.push_back(std::move(comparisons[index]));
  kept.front().hides_more = true;
  comparisons = std::move(kept);
}

void add_assertion(std::vector<Comparison>& comparisons, Comparison next) {
  // In batches, because ranking them costs more than adding one.
  if (comparisons.size() >= kMostAssertions + kMostAssertions / 4) keep_worst(comparisons);
  comparisons.push_back(std::move(next));
}

void fold_into(std::vector<Comparison>& comparisons, Comparison next) {
  const auto same = std::ranges::find_if(
      comparisons, [&](const Comparison& known) { return is_same_assertion(known, next); });
  if (same == comparisons.end()) return add_assertion(comparisons, std::move(next));
  if (update_max(same->max_abs, next.max_abs)) same->tolerance = next.tolerance;
  update_max(same->max_rel, next.max_rel);
  if (same->metric != Metric::bound) {
    same->mismatched = same->mismatched.value_or(1) + next.mismatched.value_or(1);
  }
  same->mismatches.insert(same->mismatches.end(), next.mismatches.begin(), next.mismatches.end());
  same->aggregates.insert(same->aggregates.end(), next.aggregates.begin(), next.aggregates.end());
  same->lists_all = same->lists_all && next.lists_all;
  same->hides_more = same->hides_more || next.hides_more;
  same->non_finite = same->non_finite || next.non_finite;
  if (!same->dtype) {
    same->dtype = next.dtype;
    same->dtype_source = next.dtype_source;
  }
}

void thin_out(Comparison& comparison) {
  thin_out(comparison.mismatches, comparison);
  thin_out(comparison.aggregates, comparison);
  thin_out(comparison.samples, comparison);
}

}  // namespace nearmiss
