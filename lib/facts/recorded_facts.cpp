#include "facts/recorded_facts.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

#include "facts/counterparts.hpp"
#include "facts/possible_counterparts.hpp"

namespace nearmiss {
namespace {

/// Harmless changes moved 2 passing tests in a thousand this far.
constexpr double kDrift = 100;

void add_own_facts(const RecordedTest& own, const Comparison& comparison, RecordedFacts& facts) {
  for (const RecordedAssertion* assertion : at_the_place_of(comparison, own)) {
    for (const Margin& margin : assertion->margins) {
      if (margin.noise && margin.error > 0 && (margin.over >= 1 || !assertion->dtype))
        facts.own_noise = *margin.noise / margin.error;
      if (margin.over < 1) continue;
      facts.dtype = assertion->dtype;
      facts.size = margin.size;
    }
  }
}

std::optional<Drift> drift_of(const RecordedTest& test, const RecordedTest& earlier) {
  const std::vector<const RecordedAssertion*> pairs = counterparts_of(test, earlier);
  std::optional<Drift> worst;
  for (size_t place = 0; place < pairs.size(); ++place) {
    const RecordedAssertion& assertion = test.assertions[place];
    for (size_t i = 0; pairs[place] != nullptr && i < assertion.margins.size(); ++i) {
      const Margin& now = assertion.margins[i];
      const Margin* before = same_iteration(*pairs[place], now, i);
      // Values of another size are other inputs, and a miss in a passing test is meant to be one.
      if (before == nullptr || !before->noise || now.over > 1 || before->over > 1 ||
          assertion.frames.empty() || now.is_unseeded ||
          std::abs(now.size - before->size) > now.error + before->error + now.size / 100)
        continue;
      const Movement movement = move_since({&earlier, pairs[place], before}, now);
      if (movement.noise && (!worst || movement.times_noise() > worst->movement.times_noise()))
        worst = Drift{test.test, &assertion.frames.front(), movement};
    }
  }
  return worst;
}

double times_of(const Drift& drift) {
  return drift.movement.times_noise();
}

std::optional<Drift> least_drift_of(const RecordedTest& test,
                                    const std::vector<const RecordedTest*>& passes) {
  std::optional<Drift> least;
  for (const RecordedTest* earlier : passes) {
    const std::optional<Drift> move = drift_of(test, *earlier);
    if (move && (!least || times_of(*move) < times_of(*least))) least = move;
  }
  return least;
}

}  // namespace

RecordedRuns::RecordedRuns(const Evidence& evidence) : evidence_(evidence) {
  for (const Run& run : evidence.baseline.runs) {
    earlier_.add(run.recordings);
    if (!run.recordings.empty()) branch_ = run.origin.branch;
  }
  for (const Run& run : evidence.runs) {
    if (!run.recordings.empty()) own_[&run].add(run.recordings);
  }
}

/// The noise of code that fails may be that of its bug.
std::vector<const RecordedTest*> RecordedRuns::passes_of(std::string_view test) const {
  std::vector<const RecordedTest*> passes = earlier_.named(test);
  std::erase_if(passes, [](const RecordedTest* it) { return !it->error.empty(); });
  return passes;
}

RecordedFacts RecordedRuns::facts_on(const FailureFacts& test, const Comparison& comparison,
                                     const Measurement& measured) const {
  RecordedFacts facts;
  const auto own = own_.find(test.run);
  std::vector<const RecordedTest*> today;
  if (own != own_.end()) today = own->second.named(test.failure->test);
  std::erase_if(today, [](const RecordedTest* it) { return it->error.empty(); });
  if (!today.empty()) add_own_facts(*today.front(), comparison, facts);
  const std::optional<ErrorNow> now = error_in(comparison, measured);
  if (earlier_.empty() || !test.run->has_baseline || !now) return facts;

  // Each machine's noise is noise that the code can have.
  std::vector<Counterpart> of_each_run;
  for (const RecordedTest* earlier : passes_of(test.failure->test)) {
    if (const std::optional<Counterpart> found = likeliest_counterpart(
            *earlier, today.empty() ? nullptr : today.front(), comparison, measured, *now))
      of_each_run.push_back(*found);
  }
  facts.lacks_counterpart = of_each_run.empty();
  if (of_each_run.empty()) return facts;
  const Counterpart chosen = std::ranges::min(
      of_each_run, {}, [](const Counterpart& it) { return it.movement.times_noise(); });
  facts.movement = chosen.movement;
  facts.movement->branch = branch_;
  // A result that has become narrower is held to what it was.
  facts.is_of_the_baseline = chosen.has_a_sure_dtype && chosen.earlier.assertion->dtype;
  if (facts.is_of_the_baseline) facts.dtype = chosen.earlier.assertion->dtype;
  if (facts.size == 0) facts.size = chosen.earlier.margin->size;
  return facts;
}

std::vector<Drift> RecordedRuns::drift() const {
  std::map<std::string_view, Drift> by_test;
  for (const Run& run : evidence_.runs) {
    if (!run.has_baseline) continue;
    for (const Recording& recording : run.recordings) {
      for (const RecordedTest& test : recording.tests) {
        if (!test.error.empty()) continue;
        const std::optional<Drift> least = least_drift_of(test, passes_of(test.test));
        if (!least || times_of(*least) <= kDrift) continue;
        Drift& known = by_test.try_emplace(test.test, *least).first->second;
        if (times_of(*least) > times_of(known)) known = *least;
      }
    }
  }
  std::vector<Drift> all;
  all.reserve(by_test.size());
  for (const auto& [test, drift] : by_test) {
    all.push_back(drift);
    all.back().movement.branch = branch_;
  }
  std::ranges::stable_sort(all, std::greater{}, times_of);
  return all;
}

std::vector<std::string> RecordedRuns::warnings(const std::vector<FailureFacts>& tests) const {
  // Experiments have made that baseline, and have their own warnings.
  if (std::ranges::any_of(evidence_.runs, was_explained)) return {};
  const std::vector<Run>& baseline = evidence_.baseline.runs;
  if (!baseline.empty() && std::ranges::none_of(baseline, &Run::has_tests))
    return {"the baseline holds no tests, so every failure counts as new"};
  if (earlier_.empty()) return {};
  std::set<uint64_t> known;
  bool has_noise = false;
  for (const Run& run : evidence_.baseline.runs) {
    known.insert(run.passes.begin(), run.passes.end());
    has_noise = has_noise || std::ranges::any_of(run.recordings, &Recording::has_noise);
  }
  bool names_tests = !tests.empty();
  bool shares_one = std::ranges::any_of(
      tests, [&](const FailureFacts& it) { return !earlier_.named(it.failure->test).empty(); });
  for (const Run& run : evidence_.runs) {
    names_tests = names_tests || !run.passes.empty();
    shares_one = shares_one || std::ranges::any_of(
                                   run.passes, [&](uint64_t test) { return known.contains(test); });
  }
  if (names_tests && !shares_one)
    return {"the baseline's record has none of these tests, and may be of another suite"};
  if (has_noise) return {};
  return {"the baseline's record has no noise, so nothing is judged by it; record it with --noise"};
}

}  // namespace nearmiss
