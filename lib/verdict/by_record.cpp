#include "verdict/by_record.hpp"

#include <cmath>

#include "verdict/signs.hpp"
#include "verdict/verdict.hpp"

namespace nearmiss {
namespace {

/// An error this many times over a tolerance that used to pass means that a branch has flipped.
constexpr double kFlip = 1000;
/// Half precision is moved by whole ULPs, which is nearly three times as far as it rounds.
constexpr double kWithinNoiseOfHalf = 1.5;

Reason about_move(Rule rule, const Movement& movement, std::optional<double> limit = {}) {
  return {.rule = rule,
          .measured = movement.noise ? std::optional(movement.times_noise()) : std::nullopt,
          .limit = limit,
          .dtype = movement.dtype,
          .movement = movement};
}

Judgement with_remark(Judgement judgement, Reason remark) {
  judgement.reasons.push_back(std::move(remark));
  return judgement;
}

/// Noise in half precision is as large as a small bug, and so is that of an unstable computation.
bool is_too_large_to_excuse(const VerdictInput& input, const Movement& movement) {
  const double allowed = budget(movement.dtype, input.test.terms);
  const double share = movement.size > 0 ? movement.distance / movement.size : movement.distance;
  const double over = input.measured.over.value_or(0);
  const bool is_a_flip = movement.has_the_same_tolerance && std::isfinite(over) && over > kFlip;
  return share > (is_a_flip ? allowed : most_that_noise_excuses(movement.dtype, allowed));
}

/// The record is of other arithmetic than the job has by design.
bool is_another_precision(const VerdictInput& input, const Judgement& by_log) {
  const Precision& precision = input.measured.precision;
  const bool is_declared =
      precision.source == DtypeSource::option || precision.source == DtypeSource::configuration;
  return by_log.rule() == Rule::tf32 ||
         (is_declared && epsilon(precision.dtype) > epsilon(input.measured.movement->dtype));
}

Judgement by_noise(const VerdictInput& input, Judgement by_log) {
  const Movement& movement = *input.measured.movement;
  const double times = movement.times_noise();
  const double within = is_narrow(movement.dtype) ? kWithinNoiseOfHalf : kWithinNoise;
  if (times > kBeyondNoise && movement.most_times_noise.value_or(times) > 0)
    return {Verdict::suspect, {about_move(Rule::beyond_noise, movement, kBeyondNoise)}};
  if (movement.has_moved_otherwise && times <= within)
    return with_remark(std::move(by_log), {Rule::moved_otherwise});
  // Printed digits may hide a move, and a log may not show which round of a loop has failed.
  const bool is_sure = movement.slack <= kBeyondNoise * *movement.noise &&
                       movement.most_times_noise.value_or(0) <= kBeyondNoise;
  const bool is_too_large = is_too_large_to_excuse(input, movement);
  if (times <= within && is_sure && !is_too_large)
    return as_rounding(input, about_move(Rule::within_noise, movement, within));
  if (!is_sure || times > kBeyondNoise)
    return with_remark(std::move(by_log), {Rule::counterpart_in_doubt});
  Reason reason =
      about_move(is_too_large && times <= within ? Rule::noise_is_too_large : Rule::near_noise,
                 movement, within);
  if (by_log.verdict == Verdict::rounding && !is_too_large && !is_narrow(movement.dtype))
    return with_remark(std::move(by_log), std::move(reason));
  return {Verdict::unclear, {std::move(reason)}, NextStep::reference};
}

/// On failing code alone, an error that stays speaks against rounding. One that moves proves
/// nothing: a double that passes through a float is noise too.
Judgement by_own_noise(const VerdictInput& input, Judgement by_log) {
  const double share = *input.measured.own_noise;
  const double epsilons = input.error().lenient / epsilon(input.measured.precision.dtype);
  if (by_log.verdict == Verdict::suspect || epsilons <= kBeyondNoise || !input.measured.error)
    return by_log;
  if (share > kSteadyError) return with_remark(std::move(by_log), {Rule::error_moves, share});
  if (share == 0) return with_remark(std::move(by_log), {Rule::error_not_reached});
  Reason steady{Rule::error_stays, share, kSteadyError};
  if (by_log.verdict == Verdict::rounding || input.test.same_code)
    return {Verdict::unclear, {std::move(steady), by_log.reasons.front()}, NextStep::reference};
  return {Verdict::suspect, {std::move(steady)}};
}

}  // namespace

Judgement judge_by_record(const VerdictInput& input, Judgement by_log) {
  const Measurement& measured = input.measured;
  if (!measured.movement || is_another_precision(input, by_log)) {
    if (measured.own_noise) by_log = by_own_noise(input, std::move(by_log));
    if (measured.lacks_counterpart) by_log.reasons.push_back({Rule::not_in_record});
    return by_log;
  }
  const Movement& movement = *measured.movement;
  if (!std::isfinite(movement.now) || input.comparison.non_finite) return by_log;
  // Whatever its values look like, this very result has passed.
  if (movement.is_the_same_result() && !movement.has_the_same_tolerance)
    return as_rounding(input, about_move(Rule::same_result, movement));
  if (find_sign_of_a_bug(input)) return by_log;
  Judgement judgement =
      movement.noise
          ? by_noise(input, std::move(by_log))
          : with_remark(std::move(by_log), about_move(Rule::noise_not_measured, movement));
  if (movement.is_unseeded) judgement.reasons.push_back({Rule::unseeded});
  return judgement;
}

}  // namespace nearmiss
