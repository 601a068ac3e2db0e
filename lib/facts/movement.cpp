#include "facts/movement.hpp"

#include <algorithm>
#include <cmath>

namespace nearmiss {
namespace {

Movement moved_by(const RecordedMargin& earlier, const Printed& now, double distance) {
  const Margin& margin = *earlier.margin;
  Movement movement{.before = margin.error,
                    .now = now.value,
                    .distance = std::max(distance, 0.0),
                    .slack = now.slack,
                    .size = margin.size,
                    .dtype = coarsest_in(earlier),
                    .is_unseeded = margin.is_unseeded};
  // No value is known better than to its last place.
  const double floor = epsilon(earlier.assertion->dtype.value_or(Dtype::f64)) * margin.size;
  if (margin.noise && std::max(*margin.noise, floor) > 0)
    movement.noise = std::max(*margin.noise, floor);
  return movement;
}

/// A small element can go wrong unseen beside the error of a large one. One that is nothing but
/// noise has a relative error of any size, and so has a small one in half precision or where both
/// sides took the same steps.
Movement with_relative(Movement movement, const RecordedMargin& earlier, const Printed& now,
                       double distance) {
  constexpr double kMostlyNoise = 0.1;
  const Margin& margin = *earlier.margin;
  if (!movement.noise || margin.total == 1 || margin.is_unseeded || !std::isfinite(now.value) ||
      is_narrow(movement.dtype) || margin.relative_noise == 0 ||
      margin.relative + margin.relative_noise > kMostlyNoise)
    return movement;
  const double noise = std::max(margin.relative_noise, epsilon(movement.dtype));
  if (distance / noise <= movement.times_noise()) return movement;
  movement.before = margin.relative;
  movement.now = now.value;
  movement.distance = distance;
  movement.slack = now.slack;
  movement.noise = noise;
  movement.size = 1;
  movement.is_relative = true;
  return movement;
}

}  // namespace

Dtype coarsest_in(const RecordedMargin& earlier) {
  const Dtype own = real_part(earlier.assertion->dtype.value_or(Dtype::f64));
  const Dtype shaken = earlier.test->shaken.value_or(own);
  return epsilon(shaken) > epsilon(own) ? shaken : own;
}

Movement growth_since(const RecordedMargin& earlier, const ErrorNow& now) {
  const Margin& margin = *earlier.margin;
  const double growth = std::max(now.absolute.value - margin.error, now.excess);
  Movement movement = moved_by(earlier, now.absolute, growth - now.absolute.slack);
  // Another platform is within one noise as a rule, and mostly within two.
  constexpr double kUsualNoises = 2;
  if (movement.noise && now.absolute.value > 0)
    movement.room_for_noise = (margin.error + kUsualNoises * *movement.noise) / now.absolute.value;
  if (!now.relative) return movement;
  // The elements that miss can be far smaller than those that the noise comes from.
  if (margin.total > 1 && margin.relative_noise > 0 && std::isnormal(now.relative->value))
    movement.room_for_noise =
        std::min(movement.room_for_noise,
                 (margin.relative + kUsualNoises * margin.relative_noise) / now.relative->value);
  // Frameworks divide by either value, which changes the figure by its own square.
  const Printed relative{now.relative->value,
                         now.relative->slack + 2 * now.relative->value * margin.relative};
  return with_relative(movement, earlier, relative,
                       relative.value - relative.slack - margin.relative);
}

Movement move_since(const RecordedMargin& earlier, const Margin& now) {
  const Margin& margin = *earlier.margin;
  return with_relative(moved_by(earlier, {now.error}, std::abs(now.error - margin.error)), earlier,
                       {now.relative}, now.relative - margin.relative);
}

}  // namespace nearmiss
