#include "evidence/recorded_run.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "assertions/families/all.hpp"
#include "evidence/noise.hpp"
#include "evidence/recorded_tests.hpp"
#include "runners/dialect.hpp"
#include "support/lists.hpp"

namespace nearmiss {
namespace {

bool is_at_the_same_line(const Comparison& logged, const Comparison& recorded) {
  const Frame& own = recorded.frames.front();
  const auto lines = static_cast<uint64_t>(std::ranges::count(logged.call, '\n'));
  return logged.frames.empty() || std::ranges::any_of(logged.frames, [&](const Frame& frame) {
           return file_name(frame.file) == file_name(own.file) && own.line >= frame.line &&
                  own.line <= frame.line + lines;
         });
}

/// A message has the rule that its assertion goes by, and often too few digits or none.
void complete_from(Comparison miss, Comparison& logged) {
  constexpr double kPrecise = 1e-3;
  const auto is_precise = [](const Pair& pair) { return pair.slack < kPrecise * pair.gap(); };
  const std::optional<Printed> largest = logged.max_abs ? logged.max_abs : logged.max_rel;
  const bool has_figures =
      logged.non_finite || logged.max_ulps ||
      (largest ? largest->slack < kPrecise * largest->value
               : !logged.mismatches.empty() && std::ranges::all_of(logged.mismatches, is_precise));
  if (logged.tolerance == Tolerance{} && (!has_figures || logged.family == kInHouse)) {
    miss.subtest = logged.subtest;
    logged = std::move(miss);
  } else if (!has_figures && logged.metric == miss.metric) {
    logged.mismatches = std::move(miss.mismatches);
    logged.magnitudes = std::move(miss.magnitudes);
    logged.samples.clear();
    (logged.max_rel && !logged.max_abs && miss.max_abs ? logged.max_rel : logged.max_abs) =
        miss.max_abs;
    logged.mismatched = miss.mismatched;
    logged.total = miss.total;
    logged.lists_all = miss.lists_all;
    logged.hides_more = false;
    // Too few digits show a small bound as 0.
    if (miss.metric != Metric::elements && logged.tolerance.atol == 0.0)
      logged.tolerance.atol = miss.tolerance.atol;
  }
}

std::vector<Comparison> misses_of(const RecordedTest& test) {
  std::vector<Comparison> misses;
  for (const RecordedAssertion& assertion : test.assertions) {
    for (size_t i = 0; !assertion.frames.empty() && i < assertion.misses.size(); ++i) {
      Comparison& miss = misses.emplace_back(assertion.misses[i]);
      miss.frames = assertion.frames;
      miss.call = std::exchange(miss.frames.back().source, {});
    }
  }
  return misses;
}

void add_misses(Failure& failure, const RecordedTest& test) {
  std::vector<Comparison> misses = misses_of(test);
  if (misses.empty()) return;
  // Each message in the log is one of them, and what is left came later.
  for (Comparison& logged : failure.comparisons) {
    const auto same = std::ranges::find_if(
        misses, [&](const Comparison& miss) { return is_at_the_same_line(logged, miss); });
    if (same == misses.end()) continue;
    complete_from(std::move(*same), logged);
    misses.erase(same);
  }
  if (failure.frames.empty() && !misses.empty()) failure.frames = misses.front().frames;
  for (Comparison& miss : misses) {
    if (!has_item(failure.comparisons, miss)) failure.comparisons.push_back(std::move(miss));
  }
}

Failure failure_of(const RecordedTest& test, Recorder recorder) {
  Failure failure{.test = test.test, .runner = std::string(name_of(recorder))};
  // The class of an assertion says nothing of whether it is numeric.
  if (!is_one_of(test.error, {"AssertionError", "Failed"})) failure.message = test.error;
  apply_dialect(failure);
  return failure;
}

bool is_bare(const Run& run) {
  return !run.recordings.empty() && std::ranges::all_of(run.recordings, &Recording::has_no_log);
}

bool is_the_log_of(const Run& log, const Run& record) {
  if (!log.recordings.empty() || !log.has_tests || log.passed != record.passed ||
      log.failures.size() != record.failures.size() || log.label != record.label)
    return false;
  RecordedTests tests;
  tests.add(record.recordings);
  const auto fails_there = [&](const Failure& failure) {
    const std::vector<const RecordedTest*> same = tests.named(failure.test);
    return !same.empty() && !same.front()->error.empty();
  };
  return std::ranges::all_of(log.failures, fails_there) &&
         std::ranges::includes(record.passes, log.passes);
}

}  // namespace

void add_recordings(Run& run, std::vector<Recording> recordings) {
  fold_probes(recordings);
  RecordedTests tests;
  tests.add(recordings);
  std::set<const RecordedTest*> in_the_log;
  for (Failure& failure : run.failures) {
    for (const RecordedTest* test : tests.named(failure.test)) {
      in_the_log.insert(test);
      add_misses(failure, *test);
    }
  }
  const bool counts_passes = run.passed == 0;
  // Where a runner has spoken, a failure that it does not name is one that it expects.
  const bool names_failures = !run.has_tests;
  for (const Recording& recording : recordings) {
    for (const RecordedTest& test : recording.tests) {
      if (in_the_log.contains(&test)) continue;
      if (test.error.empty()) {
        run.passes.push_back(test_hash("", test.test));
        run.passed += counts_passes ? 1 : 0;
      } else if (names_failures) {
        add_misses(run.failures.emplace_back(failure_of(test, recording.recorder)), test);
      }
      run.has_tests = true;
    }
    if (!recording.is_whole && run.gaps.empty())
      run.gaps.push_back(
          {.kind = GapKind::stopped, .cause = "the record ends before the tests do"});
  }
  sort_and_drop_repeats(run.passes);
  move_to_end(run.recordings, recordings);
}

void complete_bare_record(Run& run, const std::string& source) {
  if (!run.source.empty() || run.recordings.empty()) return;
  run.source = source;
  for (Recording& recording : run.recordings) {
    recording.has_no_log = true;
    run.fingerprint.text = stable_hash(recording.program, run.fingerprint.text);
  }
  add_recordings(run, std::exchange(run.recordings, {}));
}

void join_records_with_logs(std::vector<Run>& runs) {
  for (size_t i = runs.size(); i-- > 0;) {
    if (!is_bare(runs[i])) continue;
    const auto is_its_log = [&](const Run& other) { return is_the_log_of(other, runs[i]); };
    if (std::ranges::count_if(runs, is_its_log) != 1) continue;
    Run& log = *std::ranges::find_if(runs, is_its_log);
    for (Recording& recording : runs[i].recordings) recording.has_no_log = false;
    add_recordings(log, std::move(runs[i].recordings));
    log.other_files.push_back({runs[i].source, runs[i].fingerprint.text, tests_in(runs[i])});
    runs.erase(runs.begin() + static_cast<ptrdiff_t>(i));
  }
}

}  // namespace nearmiss
