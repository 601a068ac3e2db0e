#include "pipeline/experiments/test_runs.hpp"

#include <algorithm>
#include <set>

#include "evidence/recorded_run.hpp"
#include "explain/rust_probe.hpp"
#include "support/lists.hpp"

namespace nearmiss {

using explain::NamedState;
using explain::Outcomes;
using explain::RunSettings;

CopyRunner::RunRequest TestRuns::request_for(const NamedState& state,
                                             const RunSettings& settings) const {
  return {
      state.files, settings.runs_all_tests ? std::span<const Failure>{} : tests_, state.title,
      settings.goes_past_misses ? CopyRunner::ExtraRuns::past_misses : CopyRunner::ExtraRuns::none,
      settings.rebuild};
}

std::vector<Failure> TestRuns::cut_off_by_a_crash(const CopyRun& ran) const {
  const auto has_a_crash = [](const Run& run) {
    return std::ranges::any_of(run.failures, &Failure::crashed);
  };
  if (std::ranges::none_of(ran.evidence.runs, has_a_crash)) return {};
  const Outcomes outcomes = outcomes_in(ran);
  std::vector<Failure> rest;
  for (size_t i = 0; i < tests_.size(); ++i) {
    if (outcomes[i].kind == explain::Outcome::Kind::unknown) rest.push_back(tests_[i]);
  }
  return rest;
}

CopyRun TestRuns::run(const NamedState& state, const RunSettings& settings) {
  CopyRun ran = tools_.runner.run(request_for(state, settings));
  // To the tests that a crash cuts off, the state would look like one that does not build, and
  // whichever hunk hides the crash would be blamed. So they get a run of their own.
  constexpr int kMostCrashes = 3;
  size_t waiting = tests_.size();
  for (int crashes = 0; crashes < kMostCrashes && !settings.runs_all_tests; ++crashes) {
    const std::vector<Failure> rest = cut_off_by_a_crash(ran);
    if (rest.empty() || rest.size() >= waiting) break;
    waiting = rest.size();
    CopyRunner::RunRequest request = request_for(state, settings);
    request.only = rest;
    request.title += ", after the crash";
    request.rebuild = change::Rebuild::what_changed;
    CopyRun more = tools_.runner.run(request);
    move_to_end(ran.evidence.runs, more.evidence.runs);
  }
  return ran;
}

Outcomes TestRuns::outcomes_in(const CopyRun& ran) const {
  Evidence evidence{ran.evidence.runs, {}, {measured_}};
  for (Run& run : evidence.runs) run.has_baseline = true;
  const Report report = tools_.analyser.judge(std::move(evidence));
  Outcomes outcomes;
  outcomes.reserve(tests_.size());
  for (const Failure& test : tests_)
    outcomes.push_back(explain::outcome_of(test, report, ran.ended_well));
  return outcomes;
}

void TestRuns::add_noise_of_rust(CopyRun& ran, const NamedState& state, RunSettings settings,
                                 const std::vector<bool>& wanted) {
  const Outcomes outcomes = outcomes_in(ran);
  std::vector<Failure> passed;
  for (size_t i = 0; i < tests_.size(); ++i) {
    if (wanted[i] && outcomes[i].kind == explain::Outcome::Kind::passed)
      passed.push_back(tests_[i]);
  }
  const explain::ChangeUnderTest& subject = tools_.subject;
  const auto change =
      change::Change::between(state.files, {}, subject.copy, subject.repository.git());
  if (!change) return;
  const explain::RustProbe probe(passed, *change, subject.copy);
  if (probe.empty()) return;
  const NamedState printing{probe.state()};
  std::vector<Recording> recordings;
  for (const Probe direction : {Probe::none, Probe::up, Probe::down, Probe::zero, Probe::again}) {
    recordings.push_back(probe.read(
        tools_.runner.output_under(direction, request_for(printing, settings)), direction));
    if (recordings.front().tests.empty()) return;
    // The compiler must not run under another direction.
    settings.rebuild = change::Rebuild::what_changed;
  }
  add_recordings(ran.evidence.runs.front(), std::move(recordings));
}

CopyRun TestRuns::measure(const NamedState& state, const RunSettings& settings,
                          const std::vector<bool>& wanted, const std::string& commit) {
  CopyRunner::RunRequest request = request_for(state, settings);
  request.title += ", with the noise";
  request.further = CopyRunner::ExtraRuns::noise;
  CopyRun ran = tools_.runner.run(request);
  add_noise_of_rust(ran, state, settings, wanted);
  std::vector<Run> runs = ran.evidence.runs;
  std::erase_if(runs, [](const Run& run) { return !run.has_tests; });
  for (Run& run : runs) {
    run.source = state.title;
    run.origin.commit = commit;
  }
  std::vector<Failure> others;
  for (size_t i = 0; i < tests_.size(); ++i) {
    if (!wanted[i]) others.push_back(tests_[i]);
  }
  forget(others, runs);
  move_to_end(measured_, runs);
  return ran;
}

void forget(const std::vector<Failure>& tests, std::vector<Run>& runs) {
  std::set<std::string_view> names;
  std::set<uint64_t> hashes;
  for (const Failure& test : tests) {
    names.insert(test.test);
    hashes.insert({test_hash(test.suite, test.test), test_hash("", test.test)});
  }
  for (Run& run : runs) {
    std::erase_if(run.failures, [&](const Failure& it) { return names.contains(it.test); });
    std::erase_if(run.passes, [&](uint64_t it) { return hashes.contains(it); });
    for (Recording& recording : run.recordings)
      std::erase_if(recording.tests,
                    [&](const RecordedTest& it) { return names.contains(it.test); });
  }
}

}  // namespace nearmiss
