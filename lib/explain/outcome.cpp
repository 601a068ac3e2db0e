#include "explain/outcome.hpp"

#include <algorithm>
#include <cmath>

#include "evidence/recorded_tests.hpp"
#include "summary/clusters.hpp"
#include "support/lists.hpp"
#include "support/pattern.hpp"

namespace nearmiss::explain {
namespace {

/// Harmless changes move a result by up to about this many times its noise, or its last place.
constexpr double kHarmless = 100;
/// A line that adds less than this share to an error is not worth naming.
constexpr double kTellingShare = 0.01;

Miss miss_of(const Assessment& assessment) {
  const Measurement& measured = assessment.facts.measured;
  const Observed& observed = measured.observed;
  const double error =
      observed.max_abs.value_or(observed.max_rel.value_or(observed.ulps.value_or(0)));
  if (!std::isfinite(error) || assessment.facts.comparison->non_finite) return {HUGE_VAL};
  const std::optional<Movement>& movement = measured.movement;
  double share = kTellingShare;
  if (movement && movement->noise && movement->now > 0) {
    share = std::max(share, kHarmless * *movement->noise / movement->now);
  } else if (measured.error && measured.error->strict > 0) {
    share = std::max(share, kHarmless * epsilon(measured.precision.dtype) / measured.error->strict);
  }
  return {error, share * error, observed.max_rel.value_or(0)};
}

Outcome failure_as_outcome(const Finding& finding) {
  static const Pattern kException(R"(^[\w.]*(?:Error|Exception)\b|fixture '\w+' not found)");
  static const Pattern kAddress(R"(\b0x[0-9a-f]{6,})");
  Outcome outcome{.kind = Outcome::Kind::failed, .verdict = finding.judgement().verdict};
  for (const Assessment& assessment : finding.assessments) {
    outcome.misses.push_back(miss_of(assessment));
    const std::optional<Movement>& movement = assessment.facts.measured.movement;
    if (movement && movement->noise && std::isfinite(movement->times_noise()))
      outcome.times_noise = std::max(outcome.times_noise.value_or(0), movement->times_noise());
  }
  std::ranges::sort(outcome.misses, std::greater{}, &Miss::error);
  if (outcome.misses.empty()) {
    const std::string& message = finding.facts.failure->message;
    outcome.message = kAddress.replace_all(message, "");
    outcome.pattern = pattern_of_message(message);
    outcome.is_an_exception =
        kException.occurs_in(message) && !message.starts_with("AssertionError");
  }
  return outcome;
}

bool are_one_miss(const Miss& one, const Miss& other) {
  if (one.error == HUGE_VAL || other.error == HUGE_VAL) return one.error == other.error;
  const double blur = std::max(one.blur, other.blur);
  // A small element can go wrong behind the error of a large one. Near zero, any share is noise.
  constexpr double kClearFactor = 3;
  constexpr double kMostlyNoise = 0.1;
  const auto [least, most] = std::minmax(one.relative, other.relative);
  const bool has_a_new_element =
      least > 0 && least < kMostlyNoise && most > kClearFactor * least && blur < one.error;
  return std::abs(one.error - other.error) <= blur && !has_a_new_element;
}

/// The name of a test in Rust's documentation has its line, which any edit above it moves.
bool is_the_same_test(const Failure& one, const Failure& other) {
  const bool may_be_one_program =
      one.suite == other.suite || one.suite.empty() || other.suite.empty();
  return may_be_one_program &&
         are_one_name(before(one.test, " (line "), before(other.test, " (line "));
}

bool has_passed(const Failure& sought, const Run& run) {
  RecordedTests recorded;
  recorded.add(run.recordings);
  const std::vector<const RecordedTest*> same = recorded.named(sought.test);
  // What has failed may be the import of a whole file.
  const auto has_run_its_file = [&](const Recording& recording) {
    return std::ranges::any_of(recording.tests, [&](const RecordedTest& it) {
      return it.test.starts_with(sought.test + "::");
    });
  };
  return std::ranges::any_of(run.recordings, has_run_its_file) || passed_in(run, sought) ||
         passed_in(run, "", sought.test) || (!same.empty() && same.front()->error.empty());
}

/// Whether the test would have been named if it had failed.
bool was_within_reach(const Failure& sought, const Run& run, bool ended_well) {
  const auto loses_tests = [](const Gap& gap) {
    return gap.kind == GapKind::stopped || gap.kind == GapKind::not_built ||
           gap.kind == GapKind::cut_short;
  };
  // A file that cannot be imported fails in place of its tests.
  const auto stands_in_the_way = [&](const Failure& it) {
    return it.crashed || sought.test.starts_with(it.test + "::");
  };
  const auto is_of_its_program = [&](const Failure& it) { return it.suite == sought.suite; };
  return std::ranges::none_of(run.gaps, loses_tests) &&
         std::ranges::none_of(run.failures, stands_in_the_way) &&
         (ended_well || std::ranges::any_of(run.failures, is_of_its_program));
}

}  // namespace

Outcome outcome_of(const Failure& sought, const Report& experiment, bool ended_well) {
  std::vector<const Finding*> found;
  for (const Finding& finding : experiment.findings) {
    if (is_the_same_test(*finding.facts.failure, sought)) found.push_back(&finding);
  }
  prefer(found, [&](const Finding* it) { return it->facts.failure->test == sought.test; });
  // An error that no test is named for, as in a conftest.py, is gone if the tests run.
  if (found.empty() && sought.test.empty() && experiment.has_tests) return {Outcome::Kind::passed};
  if (!found.empty())
    return found.front()->facts.failure->flaky ? Outcome{Outcome::Kind::passed}
                                               : failure_as_outcome(*found.front());
  const std::vector<Run>& runs = experiment.evidence->runs;
  if (std::ranges::any_of(runs, [&](const Run& run) { return has_passed(sought, run); }))
    return {Outcome::Kind::passed};
  const auto is_in_reach = [&](const Run& run) {
    return was_within_reach(sought, run, ended_well);
  };
  if (!std::ranges::all_of(runs, is_in_reach)) return {Outcome::Kind::unknown};
  const auto hides_passes = [&](const Run& run) {
    return run.passed > run.passes.size() || passed_as_a_whole(run, sought);
  };
  return {std::ranges::any_of(runs, hides_passes) ? Outcome::Kind::passed : Outcome::Kind::absent};
}

bool are_alike(const Outcome& one, const Outcome& other, bool has_steady_figures) {
  if (!one.fails() || !other.fails()) return one.is_green() && other.is_green();
  if (one.misses.empty() || other.misses.empty())
    return has_steady_figures
               ? one.message == other.message && one.misses.size() == other.misses.size()
               : one.pattern == other.pattern;
  if (!has_steady_figures) {
    const auto [least, most] = std::minmax({one.error(), other.error()});
    return most <= kSpreadOfChance * least;
  }
  for (size_t i = 0; i < std::max(one.misses.size(), other.misses.size()); ++i) {
    const auto at = [&](const Outcome& it) { return i < it.misses.size() ? it.misses[i] : Miss{}; };
    if (!are_one_miss(at(one), at(other))) return false;
  }
  return true;
}

bool says_nothing(const Outcome& outcome, const Outcome& with_the_whole_change) {
  return outcome.kind == Outcome::Kind::unknown ||
         (outcome.is_an_exception && outcome.pattern != with_the_whole_change.pattern);
}

}  // namespace nearmiss::explain
