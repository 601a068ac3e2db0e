#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "verdict/verdict.hpp"

namespace nearmiss {
namespace {

using Sign = std::optional<Judgement>;

Judgement suspect(std::string reason, std::string next_step) {
  return {Verdict::suspect, {std::move(reason)}, std::move(next_step)};
}

std::string against(const Pair& pair) {
  return fmt::format("{} against {}", format_value(pair.actual), format_value(pair.expected));
}

Sign non_finite(const Case& facts) {
  const auto pair = std::ranges::find_if_not(facts.measured.differing, &Pair::is_finite);
  const bool has_pair = pair != facts.measured.differing.end();
  const std::optional<Printed>& figure =
      facts.comparison.max_abs ? facts.comparison.max_abs : facts.comparison.max_rel;
  const bool in_figure = figure && (std::isnan(figure->value) ||
                                    (std::isinf(figure->value) && facts.comparison.max_abs));
  if (!has_pair && !in_figure && !facts.comparison.non_finite) return std::nullopt;
  return suspect(has_pair ? against(*pair) + ": no tolerance covers a NaN or an infinity."
                          : "One side has a NaN or an infinity, which no tolerance covers.",
                 "Find where the first NaN or infinity arises.");
}

Sign stalled_sum(const Case& facts, const Pair& pair) {
  if (!facts.dtype) return std::nullopt;
  const Dtype dtype = real_part(facts.dtype->dtype);
  const double stuck = scale_of(pair, Scale::smaller);
  const double ulps = pair.gap() / ulp(scale_of(pair, Scale::larger), dtype);
  constexpr double kOrdinaryUlps = 8;
  if (odd_significand(stuck) != 1 || stuck < stall_point(dtype) || ulps <= kOrdinaryUlps)
    return std::nullopt;
  return suspect(
      fmt::format(
          "{} is {} ULPs apart. {} is a power of two {} {}, where a sum in {} stops growing.",
          against(pair), format_brief(ulps), format_value(stuck),
          stuck == stall_point(dtype) ? "at" : "past", format_value(stall_point(dtype)),
          name_of(dtype)),
      fmt::format("Check whether the kernel accumulates in {}; if so, accumulate in {}.",
                  name_of(dtype), epsilon(dtype) > epsilon(Dtype::f32) ? "f32" : "f64"));
}

Sign narrowed_to_f32(const Case& facts, const Pair& pair) {
  if (!facts.dtype || facts.dtype->dtype != Dtype::f64 ||
      facts.dtype->source == DtypeSource::values)
    return {};
  const bool narrowed =
      round_to(pair.expected, Dtype::f32) == pair.actual && odd_significand(pair.actual) > 4096;
  if (!narrowed || relative_gap(pair, Scale::larger) < 1e-11) return std::nullopt;
  return suspect(fmt::format("The f64 result {} is exactly the expected {} rounded to f32.",
                             pair.actual, pair.expected),
                 "Find where the value passes through f32.");
}

/// Whether the pair differs by more than rounding could, near zero or anywhere else.
bool is_far_apart(const Case& facts, const Pair& pair) {
  const double floor =
      facts.measured.scale ? *facts.measured.scale * facts.limits.bug : facts.limits.large;
  return pair.gap() - pair.slack > floor && relative_gap(pair, Scale::larger) >= facts.limits.bug;
}

Sign telling_ratio(const Case& facts, const Pair& pair) {
  if (!is_far_apart(facts, pair)) return std::nullopt;
  const double smaller = scale_of(pair, Scale::smaller);
  const double ratio = scale_of(pair, Scale::larger) / smaller;
  const double precision = std::min(facts.limits.elementwise, 1e-2);
  if (smaller == 0) {
    return suspect(against(pair) + ": one side is zero where the other is not small.",
                   "Check for output that is never written, or is masked by mistake.");
  }
  if (ratio > 1e8) {
    return suspect(against(pair) + ": the magnitudes have nothing to do with each other.",
                   "Check for uninitialised memory, an overflow or a wrong byte order.");
  }
  if (pair.actual * pair.expected < 0 && ratio - 1 < precision) {
    return suspect(against(pair) + ": the sign is flipped.",
                   "Check the sign convention and the order of operands.");
  }
  const double factor = std::round(ratio);
  const auto has_the_factor = [&](const Pair& other) {
    const double own = scale_of(other, Scale::larger) / scale_of(other, Scale::smaller);
    return std::abs(own / factor - 1) < precision / own;
  };
  if (ratio < 1.5 || ratio >= 100 || !has_the_factor(pair)) return std::nullopt;
  // A whole factor is chance if few of the values have it, or if one alone has an odd large one.
  const std::vector<Pair>& pairs = facts.measured.differing;
  const auto alike = std::ranges::count_if(pairs, has_the_factor);
  if (2 * alike < std::ssize(pairs) || (alike == 1 && odd_significand(factor) > 9)) {
    return suspect(against(pair) + ": the difference is far beyond rounding.",
                   std::string(kFindTheCause));
  }
  return suspect(fmt::format("{}: they differ by a factor of exactly {}.", against(pair),
                             format_brief(factor)),
                 "Check for a step that is applied twice, or a missing scale factor.");
}

/// Where a ULP is far below 1, rounding does not land on whole numbers.
Sign whole_numbers(const Case& facts) {
  const std::vector<Pair>& pairs = facts.measured.differing;
  const Dtype dtype = facts.dtype ? facts.dtype->dtype : Dtype::f32;
  const auto is_whole = [&](const Pair& pair) {
    return pair.gap() >= 1 && pair.slack < 0.01 && pair.actual == std::floor(pair.actual) &&
           pair.expected == std::floor(pair.expected) &&
           ulp(scale_of(pair, Scale::larger), dtype) < 1.0 / 64;
  };
  if (pairs.empty() || !std::ranges::all_of(pairs, is_whole)) return std::nullopt;
  return suspect(against(pairs.front()) + ": the values differ by a whole number.",
                 "Check the indexing, and any rounding to an integer.");
}

/// The same signs, where the log prints only maxima.
Sign in_statistics(const Case& facts) {
  const Comparison& comparison = facts.comparison;
  if (!comparison.max_rel || !comparison.max_abs) return std::nullopt;
  const double absolute = comparison.max_abs->value;
  const bool is_small =
      facts.measured.at_scale
          ? *facts.measured.at_scale <= facts.limits.accumulating
          : absolute <= std::min(facts.limits.small, 2 * facts.limits.residue + 1e-4);
  if (is_small) return std::nullopt;
  if (comparison.max_rel->value == 1) {
    return suspect(
        fmt::format(
            "The relative error is exactly 1, with an absolute error of {}: zeros were returned.",
            format_brief(absolute)),
        "Check for output that is never written, or is masked by mistake.");
  }
  if (absolute > 1e15 && comparison.max_rel->value > 1e8) {
    return suspect(
        fmt::format("An error of {} has nothing to do with the data.", format_brief(absolute)),
        "Check for uninitialised memory, an overflow or a wrong byte order.");
  }
  return std::nullopt;
}

}  // namespace

std::optional<Judgement> find_sign_of_a_bug(const Case& facts) {
  if (facts.comparison.integers) {
    return suspect("The values are integers, and integers do not round.",
                   "Check the indexing, overflow, and how ties are broken.");
  }
  if (Sign sign = non_finite(facts)) return sign;
  std::vector<Pair> worst_first = facts.measured.differing;
  std::ranges::stable_sort(worst_first, std::greater{}, &Pair::gap);
  for (const auto look : {stalled_sum, narrowed_to_f32, telling_ratio}) {
    for (const Pair& pair : worst_first) {
      if (Sign sign = look(facts, pair)) return sign;
    }
  }
  if (Sign sign = whole_numbers(facts)) return sign;
  return in_statistics(facts);
}

}  // namespace nearmiss
