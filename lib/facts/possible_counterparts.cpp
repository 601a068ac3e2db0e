#include "facts/possible_counterparts.hpp"

#include <algorithm>
#include <cmath>

#include "facts/counterparts.hpp"
#include "support/lists.hpp"

namespace nearmiss {
namespace {

/// In units of noise: rounding does not reach this far.
constexpr double kFar = 100;

using Counterparts = std::vector<Counterpart>;

bool has_the_same_tolerance(const RecordedMargin& earlier, const ErrorNow& now,
                            const Tolerance& logged, const Measurement& measured) {
  const auto agrees = [](std::optional<double> one, std::optional<double> other) {
    return std::abs(one.value_or(0) - other.value_or(0)) <= 0.01 * other.value_or(0);
  };
  const Margin& margin = *earlier.margin;
  const Tolerance& then = tolerance_of(*earlier.assertion, margin);
  if (logged.digits && logged.digits == then.digits) return true;
  if ((logged.atol || logged.rtol) && agrees(logged.atol, then.atol) &&
      agrees(logged.rtol, then.rtol))
    return true;
  // Some messages give only what the tolerance comes to, in two digits.
  if (margin.total > 1 || !std::isnormal(measured.over.value_or(0))) return false;
  const double allowed = std::max(then.atol.value_or(0), then.rtol.value_or(0) * margin.size);
  return std::abs(now.absolute.value / *measured.over - allowed) < 0.06 * allowed;
}

/// The largest error can hide a small element that has gone wrong. Its share of the tolerance
/// cannot.
bool has_outgrown_its_share(const Margin& margin, double over) {
  constexpr double kStoredDigits = 0.01;
  const double noise = std::max(margin.over_noise, kStoredDigits * margin.over);
  return margin.total > 1 && noise > 0 && std::isfinite(over) && over - margin.over > kFar * noise;
}

Counterpart as_counterpart(const RecordedMargin& earlier, ErrorNow now,
                           const Comparison& comparison, const Measurement& measured) {
  const bool is_unchanged = has_the_same_tolerance(earlier, now, comparison.tolerance, measured);
  if (is_unchanged && measured.over > 1) now.excess = now.absolute.value * (1 - 1 / *measured.over);
  Counterpart candidate{earlier, growth_since(earlier, now)};
  Movement& movement = candidate.movement;
  movement.has_the_same_tolerance = is_unchanged;
  // For arrays a log may give the largest error of those that miss, which can be less than before.
  const bool has_shrunk = earlier.margin->total == 1 && !earlier.margin->band && movement.noise &&
                          earlier.margin->error - now.absolute.upper() > kFar * *movement.noise;
  movement.has_moved_otherwise =
      has_shrunk ||
      (is_unchanged && has_outgrown_its_share(*earlier.margin, measured.over.value_or(0)));
  return candidate;
}

/// The magnitudes of a single comparison's two values; empty for arrays.
std::vector<Printed> magnitudes_in(const Comparison& comparison, const Measurement& measured) {
  if (!measured.is_scalar || comparison.metric != Metric::elements) return {};
  if (!comparison.mismatches.empty()) {
    const Pair& pair = comparison.mismatches.front();
    return {{std::abs(pair.expected), pair.slack}, {std::abs(pair.actual), pair.slack}};
  }
  if (!comparison.max_abs || !comparison.max_rel || !std::isnormal(comparison.max_rel->value))
    return {};
  const double size = comparison.max_abs->value / comparison.max_rel->value;
  return {{size, size * (comparison.max_abs->slack / comparison.max_abs->value +
                         comparison.max_rel->slack / comparison.max_rel->value)}};
}

/// Whether the margin can be of these values, if they have moved by at most `leeway`.
bool fits(const Margin& margin, const std::vector<Printed>& magnitudes, double leeway) {
  constexpr double kBandWidth = 4;
  return magnitudes.empty() || margin.is_unseeded ||
         std::ranges::any_of(magnitudes, [&](const Printed& value) {
           const double room = leeway + value.slack + margin.error + kSizeSlack * margin.size;
           return value.value <= margin.size + room &&
                  value.value >= margin.size / (margin.band ? kBandWidth : 1) - room;
         });
}

/// A log does not say which round of a loop has failed, but its values mostly do.
Counterparts candidates_in_log(const RecordedTest& earlier, const Comparison& comparison,
                               const Measurement& measured, const ErrorNow& now) {
  const std::vector<Printed> magnitudes = magnitudes_in(comparison, measured);
  const std::vector<const RecordedAssertion*> assertions = counterparts_of(comparison, earlier);
  Counterparts all;
  for (const RecordedAssertion* assertion : assertions) {
    for (const Margin& margin : assertion->margins) {
      // A frame or a tuple is recorded whole, and its message is of one part.
      if (margin.total >= comparison.total.value_or(1))
        all.push_back(as_counterpart({&earlier, assertion, &margin}, now, comparison, measured));
    }
  }
  // Rounds and statements that read alike often differ in their tolerance alone.
  prefer(all, [](const Counterpart& it) { return it.movement.has_the_same_tolerance; });
  Counterparts found;
  // Some messages give the values with six digits, and their distance with more.
  const double sixth_digit = magnitudes.empty() ? 0 : 1e-5 * magnitudes.front().value;
  for (const double leeway : {0.0, 2 * now.absolute.value + sixth_digit}) {
    std::ranges::copy_if(all, std::back_inserter(found), [&](const Counterpart& it) {
      const Margin& margin = *it.earlier.margin;
      return (!margin.band && margin.total > 1) || fits(margin, magnitudes, leeway);
    });
    if (!found.empty()) break;
  }
  prefer(found, [&](const Counterpart& it) {
    return it.earlier.margin->band || it.earlier.margin->total == comparison.total;
  });
  return found;
}

/// Of an error that is far above its noise, and as large as it was.
bool has_changed_its_sign(const Margin& before, const Margin& now) {
  const double least = std::max(kSizeSlack * now.size, kFar * before.noise.value_or(HUGE_VAL));
  return !now.band && std::abs(now.size - before.size) > std::max(least, now.error / 2) &&
         before.error > least;
}

/// The failing run's own record names the round, and has the error in all its digits.
Counterparts candidates_in_record(const RecordedTest& earlier, const RecordedTest& own,
                                  const Comparison& comparison, const Measurement& measured,
                                  const ErrorNow& logged) {
  const std::vector<const RecordedAssertion*> pairs = counterparts_of(own, earlier);
  Counterparts found;
  for (const RecordedAssertion* assertion : at_the_place_of(comparison, own)) {
    const RecordedAssertion* old = pairs[static_cast<size_t>(assertion - own.assertions.data())];
    for (size_t i = 0; old != nullptr && i < assertion->margins.size(); ++i) {
      const Margin& margin = assertion->margins[i];
      const Margin* before = same_iteration(*old, margin, i);
      if (margin.over < 1 || before == nullptr) continue;
      // The log's figure may be of the elements that miss, and that is the one to have an excess.
      const Counterpart by_log =
          as_counterpart({&earlier, old, before}, logged, comparison, measured);
      Counterpart exact{by_log.earlier, growth_since(by_log.earlier, {{margin.error}})};
      exact.movement.has_the_same_tolerance = by_log.movement.has_the_same_tolerance;
      exact.movement.has_moved_otherwise =
          by_log.movement.has_moved_otherwise || has_changed_its_sign(*before, margin) ||
          (exact.movement.has_the_same_tolerance && has_outgrown_its_share(*before, margin.over));
      exact.movement.room_for_noise = by_log.movement.room_for_noise;
      const bool says_more = by_log.movement.times_noise() > exact.movement.times_noise() + 1;
      found.push_back(says_more ? by_log : exact);
    }
  }
  if (found.empty()) return found;
  return {
      std::ranges::max(found, {}, [](const Counterpart& it) { return it.movement.times_noise(); })};
}

/// The one that is seen to be the same result, or else the one that excuses most.
Counterpart likeliest_of(const Counterparts& candidates, const Comparison& comparison) {
  const auto by_move = [](const Counterpart& it) { return it.movement.times_noise(); };
  if (candidates.size() == 1) return candidates.front();
  // A bug can give one statement the result of another.
  const auto same = std::ranges::find_if(candidates, [&](const Counterpart& it) {
    const Frame& place = it.earlier.assertion->frames.front();
    const auto is_elsewhere = [&](const Counterpart& other) {
      return other.earlier.assertion->frames.front().line != place.line;
    };
    return it.movement.is_the_same_result() &&
           (std::ranges::none_of(candidates, is_elsewhere) ||
            has_item(comparison.frames, place.line, &Frame::line));
  });
  if (same != candidates.end()) return *same;
  const auto unmeasured =
      std::ranges::find_if(candidates, [](const Counterpart& it) { return !it.movement.noise; });
  Counterpart chosen = std::ranges::min(candidates, {}, by_move);
  chosen.movement.most_times_noise = by_move(std::ranges::max(candidates, {}, by_move));
  if (unmeasured != candidates.end()) chosen.movement.most_times_noise = 0;
  chosen.has_a_sure_dtype = std::ranges::all_of(candidates, [&](const Counterpart& it) {
    return it.earlier.assertion->dtype == chosen.earlier.assertion->dtype;
  });
  return chosen;
}

}  // namespace

std::optional<ErrorNow> error_in(const Comparison& comparison, const Measurement& measured) {
  if (comparison.metric != Metric::elements) {
    const std::optional<Printed> figure =
        comparison.max_abs ? comparison.max_abs : comparison.max_rel;
    return figure ? std::optional(ErrorNow{*figure}) : std::nullopt;
  }
  if (!comparison.max_abs && comparison.mismatches.empty()) return std::nullopt;
  ErrorNow now{comparison.max_abs.value_or(Printed{}), comparison.max_rel};
  for (const Pair& pair : comparison.mismatches) {
    if (!comparison.max_abs && pair.largest_gap() > now.absolute.upper())
      now.absolute = {pair.gap(), pair.slack};
    const double size = std::abs(pair.expected);
    if (!comparison.max_rel && size > 0 &&
        pair.gap() / size > now.relative.value_or(Printed{}).value)
      now.relative = {pair.gap() / size, pair.slack / size};
  }
  // A framework may subtract in the narrower type, where the recorder widens.
  now.absolute.slack += epsilon(measured.precision.dtype) * now.absolute.value;
  return now;
}

std::optional<Counterpart> likeliest_counterpart(const RecordedTest& earlier,
                                                 const RecordedTest* own,
                                                 const Comparison& comparison,
                                                 const Measurement& measured, const ErrorNow& now) {
  Counterparts found;
  if (own != nullptr) found = candidates_in_record(earlier, *own, comparison, measured, now);
  if (found.empty()) found = candidates_in_log(earlier, comparison, measured, now);
  return found.empty() ? std::nullopt : std::optional(likeliest_of(found, comparison));
}

}  // namespace nearmiss
