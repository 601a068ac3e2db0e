#include "verdict/verdict.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace nearmiss {
namespace {

constexpr std::string_view kCompareWithF64 =
    "Compare both sides with an f64 reference to see which one is off.";

Ruling rounding(std::string reason, bool near_zero = false) {
  return {{Verdict::rounding, {std::move(reason)}, "Loosen the tolerance."}, near_zero};
}

Ruling unclear(std::string reason, std::string_view next_step, bool near_zero = false) {
  return {{Verdict::unclear, {std::move(reason)}, std::string(next_step)}, near_zero};
}

Ruling suspect(std::string reason) {
  return {{Verdict::suspect, {std::move(reason)}, std::string(kFindTheCause)}};
}

constexpr double kSmallestPercentage = 0.001;

std::string as_share(double share) {
  return share >= kSmallestPercentage && share < 10 ? format_brief(100 * share) + "%"
                                                    : format_brief(share);
}

/// "rounding in f16", "rounding".
std::string rounding_in(const Case& facts) {
  return facts.limits.name.empty() ? "rounding" : fmt::format("rounding in {}", facts.limits.name);
}

std::string in_ulps(const Case& facts) {
  const std::optional<double>& ulps = facts.measured.observed.ulps;
  return ulps && *ulps < 1e5
             ? fmt::format(" ({} ULP{})", format_brief(*ulps), *ulps == 1 ? "" : "s")
             : "";
}

bool is_narrow_miss(const Case& facts) {
  const double most = facts.limits.name == "f64" ? kNarrowMissInF64 : kNarrowMiss;
  return facts.measured.times_allowed && *facts.measured.times_allowed <= most;
}

bool nearly_all_differ(const Case& facts) {
  constexpr uint64_t kEnoughElements = 32;
  return facts.measured.mismatched_share >= kNearlyAll && facts.comparison.total >= kEnoughElements;
}

/// Judges a relative error; `subject` says what it is relative to.
Ruling judge_relative(const Case& facts, double error, const std::string& subject) {
  const Thresholds& limits = facts.limits;
  const double limit = limits.rounding_limit(facts.kind);
  const std::string against_limit =
      fmt::format("{}; {} explains up to {}.", subject, rounding_in(facts),
                  error < kSmallestPercentage ? format_brief(limit) : as_share(limit));
  if (error <= limit) {
    // Elements that are each off by many ULPs, with none spared, point to a slightly wrong formula.
    const bool is_systematic = nearly_all_differ(facts) && error > limit / 3 &&
                               !is_narrow_miss(facts) &&
                               facts.comparison.tolerance.rtol >= limit / 1000;
    if (is_systematic) {
      return unclear(fmt::format("{}, which {} can reach, but nearly every element is off.",
                                 subject, rounding_in(facts)),
                     kCompareWithF64);
    }
    return rounding(against_limit);
  }
  // A figure that the test computes itself, such as a finite difference, has noise of its own.
  const double coarsest = facts.comparison.metric == Metric::elements
                              ? limits.narrow_miss
                              : std::max(limits.narrow_miss, 0.03);
  if (error <= coarsest && is_narrow_miss(facts)) {
    return rounding(fmt::format("{}, only {:.3g} times what the test already allows.", subject,
                                facts.measured.times_allowed.value_or(0)));
  }
  if (error >= limits.bug) return suspect(against_limit);
  if (!facts.dtype) {
    return unclear(
        subject + ": rounding in half precision, a bug in f32. The log does not give the dtype.",
        "Put the dtype in the test's name or parameters.");
  }
  if (nearly_all_differ(facts) && error >= 5e-3)
    return suspect(against_limit + " Nearly every element is off.");
  return unclear(
      against_limit + " An ill-conditioned problem can reach this, and so can a small bug.",
      kCompareWithF64);
}

/// The absolute error that rounding explains when the data's scale can only be assumed.
double excusable_at_unit_scale(const Case& facts) {
  const Measurement& measured = facts.measured;
  const Thresholds& limits = facts.limits;
  const Tolerance& tolerance = facts.comparison.tolerance;
  const bool is_figure = facts.comparison.metric == Metric::bound && measured.differing.empty();
  const auto has_zero = [](const Pair& pair) { return scale_of(pair, Scale::smaller) == 0; };
  const bool against_zero =
      !measured.differing.empty() && std::ranges::all_of(measured.differing, has_zero);
  // A value that is shown, and is not 0, has a scale: its own.
  if (measured.is_scalar && !against_zero && !is_figure) {
    return is_narrow_miss(facts) && tolerance.atol > 0 ? limits.small : limits.residue;
  }
  double most = against_zero ? std::max(limits.residue, limits.small / 10)
                             : limits.absolute_limit(facts.kind);
  if (measured.mismatched_share >= kNearlyAll && !measured.is_scalar)
    most = std::min(most, limits.small / 4);
  const bool is_tail =
      measured.mismatched_share && *measured.mismatched_share <= kRare && !tolerance.atol;
  if (is_tail || (is_narrow_miss(facts) && !nearly_all_differ(facts)))
    most = std::max(most, limits.small_narrow_miss);
  return most;
}

Ruling judge_without_scale(const Case& facts, double absolute) {
  const std::optional<double>& relative = facts.measured.relative;
  const std::string error = fmt::format("The absolute error is {}", format_brief(absolute));
  if (absolute <= excusable_at_unit_scale(facts)) {
    return rounding(
        fmt::format("{}, which {} explains if the data is of order 1.{}", error, rounding_in(facts),
                    relative ? " The relative error is large only near zero." : ""),
        true);
  }
  const bool is_one_element = facts.measured.is_scalar && relative;
  // Few steps of a half type can be this large if the values are in the hundreds.
  const bool is_few_ulps = !is_one_element && facts.limits.general >= 1e-2 &&
                           facts.comparison.max_abs && odd_significand(absolute) <= 4 &&
                           absolute <= 16 && facts.measured.mismatched_share.value_or(1) < 0.5;
  const bool is_far_off = absolute >= facts.limits.large && (relative || !is_narrow_miss(facts));
  const bool is_relatively_wrong =
      (nearly_all_differ(facts) || (is_one_element && *relative < 1)) &&
      absolute > facts.limits.small && relative;
  if ((is_far_off && !is_few_ulps) || is_relatively_wrong) {
    return suspect(
        relative ? fmt::format("{} and the relative error {}: both are beyond {}.", error,
                               format_brief(*relative), rounding_in(facts))
                 : fmt::format("{}, far beyond {} on data of order 1.", error, rounding_in(facts)));
  }
  return unclear(error + ", and the log does not show how large the values are.",
                 "Compare the error with the magnitude of the output.", true);
}

Ruling judge_size(const Case& facts) {
  const Measurement& measured = facts.measured;
  const double limit = facts.limits.rounding_limit(facts.kind);
  std::optional<Ruling> by_element;
  if (measured.relative) {
    by_element = judge_relative(
        facts, *measured.relative,
        *measured.relative < 10
            ? fmt::format("The error is {} of the value{}", as_share(*measured.relative),
                          in_ulps(facts))
            : fmt::format("The relative error is {}", format_brief(*measured.relative)));
    if (*measured.relative <= limit || !measured.absolute) return *by_element;
  }
  const double absolute = measured.absolute.value_or(0);
  Ruling by_scale =
      measured.at_scale
          ? judge_relative(
                facts, *measured.at_scale,
                fmt::format("An error of {} among values of about {} is {} of their size",
                            format_brief(absolute), format_brief(measured.scale.value_or(0)),
                            as_share(*measured.at_scale)))
          : judge_without_scale(facts, absolute);
  by_scale.near_zero =
      by_scale.near_zero || !measured.relative || measured.at_scale < *measured.relative / 4;
  // Either yardstick can excuse an error; only both together condemn it.
  if (!by_element || by_scale.judgement.verdict > by_element->judgement.verdict) return by_scale;
  // In an array, a huge relative error says less than the absolute one.
  return measured.relative >= 1 && !measured.is_scalar ? by_scale : *by_element;
}

Ruling judge_ulps(const Case& facts, double ulps) {
  const double step = epsilon(facts.dtype ? facts.dtype->dtype : Dtype::f32);
  const std::string subject = fmt::format("The error is {} ULPs", format_brief(ulps));
  if (ulps * step <= facts.limits.rounding_limit(facts.kind)) return rounding(subject + ".");
  return unclear(subject + ", which says little if the value is near zero.",
                 "Switch to an assertion that prints the values.");
}

}  // namespace

Ruling judge(const Case& facts) {
  if (auto sign = find_sign_of_a_bug(facts)) return {std::move(*sign)};
  const Measurement& measured = facts.measured;
  if (!measured.relative && !measured.absolute) {
    if (measured.observed.ulps) return judge_ulps(facts, *measured.observed.ulps);
    const bool is_cut = facts.comparison.mismatched || facts.comparison.mismatched_share ||
                        !facts.comparison.samples.empty();
    return unclear(is_cut ? "The part of the values that the log shows has no difference that "
                            "explains the failure."
                          : "The log does not show how large the error is.",
                   "Switch to an assertion that prints its largest error, or keep the whole "
                   "message in the log.");
  }
  Ruling ruling = judge_size(facts);
  if (ruling.judgement.verdict == Verdict::suspect && measured.times_allowed &&
      *measured.times_allowed <= kBareMiss) {
    ruling.judgement.verdict = Verdict::unclear;
    ruling.judgement.reasons.emplace_back(
        "But the test already allows nearly this much, as one on random data does.");
    ruling.judgement.next_step = "Check whether the error varies from run to run.";
  }
  consider_tf32(facts, ruling);
  return ruling;
}

}  // namespace nearmiss
