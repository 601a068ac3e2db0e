#include "audit/needs.hpp"

#include <algorithm>
#include <cmath>

#include "audit/statement.hpp"
#include "facts/margins.hpp"
#include "facts/movement.hpp"

namespace nearmiss {
namespace {

/// An error that stays under rounding, such as a solver's last step, can still grow with a harmless
/// change.
constexpr double kRoomForError = 10;
/// An assertion is loose if it could be this many times tighter, and keep its room.
constexpr double kLoose = 100;

/// Other platforms moved 2 results in 100 by over 40 times their noise. Only f64 can spare three
/// digits.
double room_for_noise(Dtype dtype) {
  return epsilon(dtype) <= epsilon(Dtype::f64) ? 1000 : 100;
}

/// One margin. Its error and its noise are shares of what the assertion allows.
struct Round {
  RecordedCase where;
  const Margin* margin;
  Dtype dtype;
  double allowed;

  double share_of(double amount) const { return amount == 0 ? 0 : amount / allowed; }
  // An array's small elements may be nearer to their limit than its largest error is.
  double error() const { return std::max(share_of(margin->error), margin->over); }
  double noise() const { return std::max(share_of(margin->noise.value_or(0)), margin->over_noise); }
  /// No value is known better than to its last place. What cancelled is taken to be at least 1.
  double last_place() const {
    return epsilon(dtype) * (is_a_residual(*margin) ? std::max(margin->size, 1.0) : margin->size);
  }
  double need() const {
    return error() + std::max(noise(), allowed > 0 ? share_of(last_place()) : 0);
  }
  double need_in_units() const {
    return allowed > 0 ? need() * allowed : margin->error + margin->noise.value_or(0);
  }
  bool is_within_its_noise() const { return noise() > 0 && error() + noise() > 1; }
};

std::vector<Round> rounds_of(const AuditedAssertion& audited) {
  std::vector<Round> rounds;
  for (const RecordedCase& one : audited.cases) {
    for (const Margin& margin : one.assertion->margins) {
      rounds.push_back({one, &margin, coarsest_in({one.test, one.assertion, &margin}),
                        allowed_by(tolerance_of(*one.assertion, margin), *one.assertion, margin)});
    }
  }
  return rounds;
}

std::optional<WhyNotTightened> what_is_unknown(const std::vector<Round>& rounds) {
  const auto any = [&](const auto& holds) { return std::ranges::any_of(rounds, holds); };
  const auto is_a_miss = [](const Round& it) {
    return it.margin->over > 1 || !it.where.test->error.empty() || !std::isfinite(it.error());
  };
  if (any(is_a_miss)) return WhyNotTightened::misses;
  if (any([](const Round& it) { return it.margin->is_unseeded; })) return WhyNotTightened::unseeded;
  if (any([](const Round& it) { return it.where.assertion->is_out_of_reach; }) ||
      !any([](const Round& it) { return it.margin->noise.has_value(); }))
    return WhyNotTightened::not_measured;
  return std::nullopt;
}

/// Two sides that are far apart, though rounding moves neither, are no residuals: the tolerance
/// hides a wrong result. Where one side is 0, the error is the size.
bool should_be_zero(const Margin& margin) {
  const bool has_two_values = std::abs(margin.error - margin.size) > kSizeSlack * margin.size;
  return is_a_residual(margin) &&
         !(margin.noise && margin.size > 0 && has_two_values && !margin.is_all_noise &&
           !margin.is_unseeded && *margin.noise < kSizeSlack * margin.size);
}

std::optional<Blindness> blindness_of(const AuditedAssertion& audited,
                                      const std::vector<Round>& rounds) {
  const RecordedAssertion& assertion = audited.first();
  if (compares_a_value_with_itself(assertion)) return Blindness::itself;
  const Content content = rounds.front().margin->content;
  if (content != Content::numbers && std::ranges::all_of(rounds, [](const Round& it) {
        return it.margin->content != Content::numbers;
      })) {
    if (expects_no_number(audited.cases.front())) return std::nullopt;
    return content == Content::empty ? Blindness::empty : Blindness::nan;
  }
  // Where 0 is the right answer, zeros should pass.
  bool has_data = false;
  for (const Round& round : rounds) {
    if (should_be_zero(*round.margin)) continue;
    if (round.allowed < round.margin->size) return std::nullopt;
    has_data = true;
  }
  return has_data ? std::optional(Blindness::zeros_pass) : std::nullopt;
}

void tighten(AuditedAssertion& audited, const std::vector<Round>& rounds) {
  double share = 0;
  double least_atol = 0;
  double least_rtol = 0;
  for (const Round& round : rounds) {
    const Margin& margin = *round.margin;
    // A branch that flipped in one run can flip on another platform.
    const double flip =
        round.share_of(margin.largest_move) *
        (margin.noise > 0 && round.noise() > 0 ? round.noise() / round.share_of(*margin.noise) : 1);
    const double room = room_for_noise(round.dtype);
    share = std::max(share, kRoomForError * (round.error() + flip) +
                                room * std::max(round.noise(), round.share_of(round.last_place())));
    // An element that is exactly right here may be off by a rounding of its neighbours elsewhere.
    least_atol =
        std::max(least_atol, room * std::max(margin.noise.value_or(0), round.last_place()));
    least_rtol = std::max(least_rtol, room * epsilon(round.dtype));
  }
  if (!(share > 0 && share < 1)) return;
  audited.safe_share = share;

  Tolerance& tolerance = audited.tightened;
  const auto lowered = [&](double now, double least) {
    return now > 0 ? std::min(now, round_up_tidy(std::max(now * share, least))) : now;
  };
  if (tolerance.digits && tolerance.atol) {
    const auto more = static_cast<int>(
        std::log10(*tolerance.atol / std::max(*tolerance.atol * share, least_atol)));
    *tolerance.digits += std::max(more, 0);
    *tolerance.atol *= power_of_ten(-std::max(more, 0));
    return;
  }
  if (tolerance.atol) tolerance.atol = lowered(*tolerance.atol, least_atol);
  // Where the atol lets zeros pass, the rtol is not at fault.
  if (tolerance.rtol && (audited.flaw != Flaw::cannot_fail || tolerance.rtol >= 1))
    tolerance.rtol = lowered(*tolerance.rtol, least_rtol);
}

}  // namespace

void weigh_margins(AuditedAssertion& audited) {
  audited.tightened = audited.first().tolerance;
  const std::vector<Round> rounds = rounds_of(audited);
  if (rounds.empty()) return;
  if (const std::optional<WhyNotTightened> why = what_is_unknown(rounds))
    audited.why_not_tightened = why;
  const Round& worst = *std::ranges::max_element(
      rounds, {}, [](const Round& it) { return std::pair(it.need(), it.need_in_units()); });
  audited.worst = worst.where;
  audited.worst_iteration = worst.margin;
  audited.is_relative = !is_a_residual(*worst.margin);
  const double unit = audited.is_relative ? worst.margin->size : 1;
  audited.allows = worst.allowed / unit;
  audited.needs = worst.need_in_units() / unit;
  // A miss in a test that passes is meant to be one.
  if (audited.why_not_tightened == WhyNotTightened::misses) return;

  if (const std::optional<Blindness> blindness = blindness_of(audited, rounds)) {
    audited.flaw = Flaw::cannot_fail;
    audited.blindness = *blindness;
    if (*blindness != Blindness::zeros_pass) return;
  } else if (std::ranges::any_of(rounds, &Round::is_within_its_noise)) {
    audited.flaw = Flaw::fragile;
  }
  // What is loose in the cases that ran is still worth knowing.
  if (audited.why_not_tightened.value_or(WhyNotTightened::other_cases) !=
          WhyNotTightened::other_cases ||
      audited.flaw == Flaw::fragile)
    return;
  tighten(audited, rounds);
  const auto lets_zeros_pass = [&](const Round& it) {
    return allowed_by(audited.tightened, audited.first(), *it.margin) >= it.margin->size;
  };
  if (audited.flaw == Flaw::cannot_fail && std::ranges::all_of(rounds, lets_zeros_pass)) {
    audited.why_not_tightened = WhyNotTightened::far_off;
    audited.tightened = audited.first().tolerance;
    audited.safe_share = 1;
  }
  if (!audited.flaw && audited.safe_share <= 1 / kLoose) audited.flaw = Flaw::loose;
}

}  // namespace nearmiss
