#include "facts/margin_pair.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "evidence/recorded_tests.hpp"
#include "facts/measure.hpp"
#include "facts/same_data.hpp"

namespace nearmiss {
namespace {

bool looks_written(const Tolerance& tolerance) {
  const auto has_few_digits = [](std::optional<double> figure) {
    const double value = figure.value_or(0);
    return std::abs(parse_number(fmt::format("{:.3g}", value)).value_or(0) - value) <=
           1e-12 * value;
  };
  return has_few_digits(tolerance.atol) && has_few_digits(tolerance.rtol);
}

/// Empty where the record has too little of an array to tell.
std::optional<bool> would_have_failed(const MarginPair& pair) {
  const Margin& now = *pair.now.margin;
  const Margin& before = *pair.before.margin;
  if (now.error > pair.old_allowance()) return true;
  const Tolerance& old = pair.old_tolerance();
  const auto [least, most] =
      std::minmax({pair.growth_of(&Tolerance::atol), pair.growth_of(&Tolerance::rtol)});
  if (now.total == 1 || now.error <= old.atol.value_or(0) || now.over * most <= 1) return false;
  if (old.atol.value_or(0) == 0) return now.relative > old.rtol.value_or(0);
  if (now.over * least > 1) return true;
  const bool has_grown = now.error > before.error || now.relative > before.relative;
  return has_grown ? std::nullopt : std::optional(false);
}

void add_failure(Loosened& loosened, const MarginPair& pair, const Families& families) {
  // A large error must not make the values pass for residuals.
  Margin margin = *pair.now.margin;
  const bool is_residual = is_a_residual(*pair.before.margin);
  margin.is_all_noise = is_residual;
  Comparison comparison = comparison_from_margin(*pair.now.assertion, margin);
  comparison.tolerance = pair.old_tolerance();
  comparison.rule = pair.before.assertion->rule;
  if (!is_residual) comparison.magnitudes = {pair.before.margin->size};
  loosened.failure = std::make_shared<const Failure>(
      Failure{.test = loosened.test, .comparisons = {std::move(comparison)}});

  const Comparison& kept = loosened.failure->comparisons.front();
  const Dtype dtype = pair.before.assertion->dtype.value_or(Dtype::f64);
  Measurement measured = measure(kept, families.syntax(kept.family),
                                 InferredDtype{dtype, DtypeSource::record}, OpKind::unknown, false);
  measured.movement = loosened.movement;
  measured.movement->has_the_same_tolerance = true;
  loosened.failure_facts = {.run = pair.run,
                            .failure = loosened.failure.get(),
                            .dtype = dtype,
                            .comparisons = {{&kept, std::move(measured), dtype}},
                            .baseline_pass = BaselinePass::named};
}

}  // namespace

bool allows_more(const MarginPair& pair) {
  if (pair.old_tolerance() == Tolerance{}) return false;  // It is not known.
  // A computed tolerance moves a little with its data.
  constexpr double kClearly = 1.1;
  const auto [least, most] =
      std::minmax({pair.growth_of(&Tolerance::atol), pair.growth_of(&Tolerance::rtol)});
  // An array's small elements are held to its atol alone.
  const bool has_grown = pair.new_allowance() > kClearly * pair.old_allowance() ||
                         (most > kClearly && least >= 1 && pair.now.margin->total > 1);
  if (!has_grown) return false;
  const double size = pair.now.margin->size;
  const bool has_other_data = pair.now.margin->is_unseeded || pair.before.margin->is_unseeded ||
                              std::abs(size - pair.before.margin->size) > size / 100;
  constexpr double kBeyondChance = 100;
  return !has_other_data || most > kBeyondChance ||
         (looks_written(pair.old_tolerance()) && looks_written(pair.new_tolerance()));
}

Loosened loosened_of(const MarginPair& pair, const Families& families) {
  const Margin& now = *pair.now.margin;
  const Margin& before = *pair.before.margin;
  Loosened loosened{.test = pair.now.test->test,
                    .location = &pair.now.assertion->frames.front(),
                    .before = pair.old_tolerance(),
                    .now = pair.new_tolerance(),
                    .times = pair.new_allowance() / pair.old_allowance(),
                    .movement = move_since(pair.before, now)};
  const double of_atol = pair.growth_of(&Tolerance::atol);
  const double of_rtol = pair.growth_of(&Tolerance::rtol);
  if (const double most = std::max(of_atol, of_rtol); most > 1 && std::isfinite(most)) {
    loosened.knob = of_rtol >= of_atol ? "rtol" : "atol";
    loosened.times = most;
  }
  const double floor = epsilon(loosened.movement.dtype) * before.size;
  const double reach =
      before.noise ? before.error + kWithinNoise * std::max(*before.noise, floor) : 0;
  loosened.noise_could_fail_it =
      reach > pair.old_allowance() || before.over + kWithinNoise * before.over_noise > 1;
  // The noise of a small element is known only as a share of the old tolerance.
  const double of_elements =
      (before.over + kWithinNoise * before.over_noise) / std::max(of_atol, of_rtol);
  loosened.times_its_need = 1 / std::max({now.over, reach / pair.new_allowance(), of_elements});

  const std::optional<bool> fails = would_have_failed(pair);
  loosened.is_sure_to_fail = fails == true;
  if (fails != false) add_failure(loosened, pair, families);
  return loosened;
}

std::pair<bool, double> gravity_of(const MarginPair& pair) {
  const Movement movement = move_since(pair.before, *pair.now.margin);
  return std::pair(would_have_failed(pair) != false,
                   movement.distance / movement.noise.value_or(pair.now.margin->size + 1e-300));
}

}  // namespace nearmiss
