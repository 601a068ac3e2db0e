#include "evidence/noise.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <fmt/format.h>

#include "support/lists.hpp"

namespace nearmiss {
namespace {

struct ProbedTest {
  Probe probe;
  const RecordedTest* test;
};

bool is_the_same_place(const RecordedAssertion& a, const RecordedAssertion& b) {
  return a.family == b.family && a.dtype == b.dtype && a.frames == b.frames;
}

/// They are nearly always in the same order.
const RecordedAssertion* same_in(const RecordedTest& test, const RecordedAssertion& wanted,
                                 size_t likely) {
  for (size_t i = 0; i < test.assertions.size(); ++i) {
    const RecordedAssertion& other = test.assertions[(likely + i) % test.assertions.size()];
    if (is_the_same_place(other, wanted)) return &other;
  }
  return nullptr;
}

/// The median move, since one direction may flip a branch. An error of a few ULPs often does not
/// move in two directions, and the largest move then counts.
double typical_of(std::vector<double> moves) {
  std::ranges::sort(moves);
  const double median = moves[moves.size() / 2];
  return median > 0 ? median : moves.back();
}

/// The same comparison in the runs that got to it.
struct ProbedMargins {
  const Margin* again = nullptr;
  std::vector<const Margin*> directed;
};

void measure_noise(Margin& margin, const ProbedMargins& repeats, bool is_out_of_reach) {
  const auto differs = [&](const Margin* other) {
    return other != nullptr && (other->error != margin.error || other->checksum != margin.checksum);
  };
  margin.is_unseeded = differs(repeats.again);
  const bool is_reached = !is_out_of_reach && repeats.directed.size() >= 2 &&
                          std::ranges::any_of(repeats.directed, differs);
  if (!is_reached && !margin.is_unseeded) return;
  std::vector<const Margin*> others = repeats.directed;
  if (margin.is_unseeded) others.push_back(repeats.again);
  const auto noise_of = [&](double Margin::* figure) {
    std::vector<double> moves;
    moves.reserve(others.size());
    for (const Margin* other : others) moves.push_back(std::abs(other->*figure - margin.*figure));
    const double noise = margin.is_unseeded ? std::ranges::max(moves) : typical_of(moves);
    return parse_number(fmt::format("{:.3g}", noise)).value_or(noise);
  };
  margin.noise = noise_of(&Margin::error);
  constexpr double kFarMore = 4;
  constexpr double kGoodPart = 0.1;
  for (const Margin* other : repeats.directed) {
    const double move = std::abs(other->error - margin.error);
    if (move > kFarMore * *margin.noise) margin.largest_move = std::max(margin.largest_move, move);
    if (!margin.is_unseeded &&
        std::abs(other->checksum - margin.checksum) > kGoodPart * margin.checksum)
      margin.is_all_noise = true;
  }
  if (margin.total == 1) return;
  margin.relative_noise = noise_of(&Margin::relative);
  if (std::isfinite(margin.over)) margin.over_noise = noise_of(&Margin::over);
}

void add_noise(RecordedTest& test, const std::vector<ProbedTest>& runs) {
  for (size_t place = 0; place < test.assertions.size(); ++place) {
    RecordedAssertion& assertion = test.assertions[place];
    std::vector<ProbedMargins> repeats(assertion.margins.size());
    for (const auto& [probe, repeated] : runs) {
      const RecordedAssertion* same = same_in(*repeated, assertion, place);
      for (size_t i = 0; same != nullptr && probe >= Probe::again && i < repeats.size(); ++i) {
        const Margin* other = same_iteration(*same, assertion.margins[i], i);
        if (other == nullptr || !std::isfinite(other->error)) continue;
        if (probe == Probe::again) repeats[i].again = other;
        if (probe != Probe::again) repeats[i].directed.push_back(other);
      }
    }
    for (size_t i = 0; i < repeats.size(); ++i) {
      if (std::isfinite(assertion.margins[i].error))
        measure_noise(assertion.margins[i], repeats[i], assertion.is_out_of_reach);
    }
  }
}

/// The test must have failed there as it did in the run that counts.
void add_later_misses(RecordedTest& test, const RecordedTest& went_on) {
  const auto has_missed = [](const RecordedAssertion& it) { return !it.misses.empty(); };
  const auto first = std::ranges::find_if(test.assertions, has_missed);
  const RecordedAssertion* same =
      first == test.assertions.end() ? nullptr : same_in(went_on, *first, 0);
  if (same == nullptr || !has_missed(*same)) return;
  const size_t known = test.assertions.size();
  for (const RecordedAssertion& later : went_on.assertions) {
    const auto own = std::find_if(
        test.assertions.begin(), test.assertions.begin() + static_cast<ptrdiff_t>(known),
        [&](const RecordedAssertion& it) { return is_the_same_place(it, later); });
    if (own == test.assertions.begin() + static_cast<ptrdiff_t>(known)) {
      test.assertions.push_back(later);
    } else if (later.misses.size() > own->misses.size()) {
      *own = later;
    }
  }
}

void fold_into(RecordedTest& test, const std::vector<ProbedTest>& runs) {
  for (const auto& [probe, repeated] : runs) {
    if (probe <= Probe::again) add_later_misses(test, *repeated);
    if (repeated->shaken) test.shaken = repeated->shaken;
  }
  add_noise(test, runs);
  for (RecordedAssertion& assertion : test.assertions) {
    for (Margin& margin : assertion.margins) margin.checksum = 0;
  }
}

double largest_error(const Comparison& comparison) {
  double error = comparison.max_abs.value_or(comparison.max_rel.value_or(Printed{})).value;
  for (const Pair& pair : comparison.mismatches) error = std::max(error, pair.gap());
  return error;
}

/// All of the error if the assertion passes there; nothing if the test did not get to it.
std::optional<double> move_in(const Run& probe, const Failure& failure, const Comparison& own) {
  const auto same = std::ranges::find_if(probe.failures, [&](const Failure& it) {
    return it.test == failure.test && it.suite == failure.suite;
  });
  if (same == probe.failures.end()) {
    // A log may lose the name of a suite, so a namesake's failure leaves it open.
    const bool passes =
        is_complete(probe) && !has_item(probe.failures, failure.test, &Failure::test);
    return passes ? std::optional(largest_error(own)) : std::nullopt;
  }
  const auto there = std::ranges::find(same->comparisons, own.frames, &Comparison::frames);
  if (there == same->comparisons.end()) return std::nullopt;
  return std::abs(largest_error(*there) - largest_error(own));
}

}  // namespace

void fold_probes(std::vector<Recording>& recordings) {
  std::map<std::pair<std::string_view, std::string_view>, std::vector<ProbedTest>> repeats;
  std::set<std::string_view> with_noise;
  std::set<std::string_view> past_misses;
  for (const Recording& recording : recordings) {
    if (recording.probe == Probe::none) continue;
    (recording.probe > Probe::again ? with_noise : past_misses).insert(recording.program);
    for (const RecordedTest& test : recording.tests)
      repeats[{recording.program, test.test}].push_back({recording.probe, &test});
  }
  for (Recording& recording : recordings) {
    if (recording.probe != Probe::none) continue;
    recording.has_noise = recording.has_noise || with_noise.contains(recording.program);
    if (past_misses.contains(recording.program)) recording.goes_past_misses = true;
    for (RecordedTest& test : recording.tests) {
      const std::vector<ProbedTest>& own = repeats[{recording.program, test.test}];
      fold_into(test, own);
      const auto stops = [](const ProbedTest& it) {
        const auto& [probe, repeated] = it;
        return probe <= Probe::again && !repeated->error.empty();
      };
      if (std::ranges::any_of(own, stops)) recording.goes_past_misses = false;
    }
  }
  std::erase_if(recordings, [](const Recording& it) { return it.probe != Probe::none; });
}

Recording noise_of_messages(const Run& run, const std::vector<Run>& probes) {
  Recording recording{
      .recorder = Recorder::messages, .is_whole = true, .has_noise = !probes.empty()};
  for (const Failure& failure : run.failures) {
    RecordedTest test{failure.test, "failed"};
    for (const Comparison& comparison : failure.comparisons) {
      std::vector<double> moves;
      for (const Run& probe : probes) {
        const std::optional<double> move = move_in(probe, failure, comparison);
        if (move && std::isfinite(*move)) moves.push_back(*move);
      }
      if (moves.size() < 2 || largest_error(comparison) == 0) continue;
      test.assertions.push_back(
          {.family = comparison.family,
           .frames = comparison.frames,
           .margins = {{.error = largest_error(comparison), .noise = typical_of(moves)}}});
    }
    if (!test.assertions.empty()) recording.tests.push_back(std::move(test));
  }
  return recording;
}

}  // namespace nearmiss
