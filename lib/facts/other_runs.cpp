#include "facts/other_runs.hpp"

#include <algorithm>
#include <set>
#include <span>
#include <unordered_map>

#include <fmt/format.h>

#include "facts/repeats.hpp"
#include "support/limits.hpp"
#include "support/lists.hpp"
#include "support/parallel.hpp"

namespace nearmiss {
namespace {

/// The outcomes of one test over all jobs.
struct TestAcrossRuns {
  std::span<FailureFacts* const> tests;
  std::map<std::string_view, uint64_t> failed_attempts;  ///< By platform.
  std::vector<const Run*> passed_in;
  /// Also where only its program is named. On another platform, that may lack the test.
  std::vector<const Run*> passed_in_any_way;
  std::vector<std::string> passes_on;
};

/// For each failing test, by the hash of either of its names or of its program's, the runs in which
/// it passed.
using Passes = std::unordered_map<uint64_t, std::vector<const Run*>>;

Passes passes_of_failing_tests(const Facts& all) {
  Passes passes;
  for (const FailureFacts& test : all.failures) {
    for (const std::string* name : {&test.failure->test, &test.failure->alias}) {
      if (!name->empty()) passes.try_emplace(test_hash(test.failure->suite, *name));
    }
    if (!test.failure->suite.empty()) passes.try_emplace(test_hash("", test.failure->suite));
  }
  for (const Run& run : all.evidence->runs) {
    for (const uint64_t test : run.passes) {
      const auto failing = passes.find(test);
      if (failing != passes.end()) failing->second.push_back(&run);
    }
  }
  return passes;
}

TestAcrossRuns test_across_runs(std::span<FailureFacts* const> tests, const Passes& passes) {
  TestAcrossRuns across{tests};
  std::set<const Run*> failed_in;
  for (const FailureFacts* test : tests) {
    across.failed_attempts[test->job_platform] += test->failure->attempts;
    failed_in.insert(test->run);
  }
  const Failure& failure = *tests.front()->failure;
  const auto add_runs = [&](uint64_t test, std::vector<const Run*>& runs) {
    const auto passing = passes.find(test);
    if (passing == passes.end()) return;
    std::ranges::copy_if(passing->second, std::back_inserter(runs),
                         [&](const Run* run) { return !failed_in.contains(run); });
    sort_and_drop_repeats(runs);
  };
  add_runs(test_hash(failure.suite, failure.test), across.passed_in);
  add_runs(test_hash(failure.suite, failure.alias), across.passed_in);
  across.passed_in_any_way = across.passed_in;
  add_runs(test_hash("", failure.suite), across.passed_in_any_way);
  return across;
}

void add_passing_platforms(TestAcrossRuns& across, const Facts& all) {
  for (const Run* run : across.passed_in) {
    const std::string& label = all.conditions.at(run).platform;
    if (!label.empty() && !across.failed_attempts.contains(label))
      across.passes_on.push_back(label);
  }
  sort_and_drop_repeats(across.passes_on);
}

/// Runs are repeats of each other if they are of one platform and dtype.
class RepeatCounter {
 public:
  explicit RepeatCounter(const Facts& all) : all_(all) {
    for (const Run& run : all.evidence->runs) quiet_runs_[key_of(&run)] += is_quiet(run);
  }

  void count(const TestAcrossRuns& across) const {
    struct Outcomes {
      std::vector<FailureFacts*> failures;
      uint64_t passed = 0;
      uint64_t quiet = 0;
    };
    std::map<RepeatKey, Outcomes> groups;
    for (FailureFacts* test : across.tests) {
      Outcomes& outcomes = groups[key_of(test->run)];
      outcomes.failures.push_back(test);
      outcomes.quiet += is_quiet(*test->run);
    }
    for (const Run* run : across.passed_in_any_way) {
      const auto failing = groups.find(key_of(run));
      if (failing == groups.end()) continue;
      ++failing->second.passed;
      failing->second.quiet += is_quiet(*run);
    }
    for (const auto& [key, outcomes] : groups) {
      const Repeats repeats =
          repeats_of(outcomes.failures, outcomes.passed, quiet_runs_.at(key) - outcomes.quiet);
      for (FailureFacts* test : outcomes.failures) test->repeats = repeats;
    }
  }

 private:
  using RepeatKey = std::pair<std::string_view, std::optional<Dtype>>;

  static uint64_t is_quiet(const Run& run) { return run.passes.size() < run.passed ? 1 : 0; }

  /// A run of no known platform, such as a JUnit file, joins the only platform that there is.
  RepeatKey key_of(const Run* run) const {
    const RunConditions& own = all_.conditions.at(run);
    const bool joins = own.platform.empty() && all_.platforms.size() == 1;
    return {joins ? all_.platforms.front() : own.platform, own.dtype};
  }

  const Facts& all_;
  std::map<RepeatKey, uint64_t> quiet_runs_;
};

/// Other arithmetic gives another rounding error, so an equal one comes from the code.
bool fails_alike_everywhere(const TestAcrossRuns& across) {
  constexpr double kSameAmount = 1.01;
  const size_t platforms = across.failed_attempts.size() - across.failed_attempts.count("");
  if (platforms < 2 || !across.passes_on.empty()) return false;
  const bool absolute = across.tests.front()->observed.max_abs.has_value();
  const auto [least, most] = std::ranges::minmax(
      across.tests, {}, [&](const FailureFacts* test) { return error_of(*test, absolute); });
  return error_of(*least, absolute) > 0 &&
         error_of(*most, absolute) <= error_of(*least, absolute) * kSameAmount;
}

void record(const TestAcrossRuns& across) {
  std::shared_ptr<const Split> split;
  if (!across.passes_on.empty()) {
    std::vector<std::string> failing;
    for (const FailureFacts* test : across.tests) failing.push_back(test->platform.label);
    sort_and_drop_repeats(failing);
    if (failing.front().empty()) failing.clear();
    split = std::make_shared<const Split>(Split{across.passes_on, std::move(failing)});
  }
  const bool is_alike = fails_alike_everywhere(across);
  for (FailureFacts* test : across.tests) {
    test->fails_alike_everywhere = is_alike;
    test->runs_seen = across.failed_attempts.at(test->job_platform);
    test->split = split;
  }
}

/// Each test's failures, in the order of the runs.
std::vector<std::vector<FailureFacts*>> by_test(std::vector<FailureFacts>& failures) {
  std::vector<std::pair<uint64_t, FailureFacts*>> sorted;
  sorted.reserve(failures.size());
  for (FailureFacts& failure : failures) sorted.emplace_back(failure.identity, &failure);
  std::ranges::sort(sorted);
  std::vector<std::vector<FailureFacts*>> tests;
  for (size_t i = 0; i < sorted.size(); ++i) {
    if (i == 0 || sorted[i].first != sorted[i - 1].first) tests.emplace_back();
    tests.back().push_back(sorted[i].second);
  }
  return tests;
}

}  // namespace

void compare_runs(Facts& all) {
  const std::vector<Run>& runs = all.evidence->runs;
  std::set<std::string> platforms;
  for (const Run& run : runs) {
    const std::string& label = all.conditions.at(&run).platform;
    if (!label.empty() && run.has_tests) platforms.insert(label);
  }
  if (platforms.size() > limits::kPlatforms) {
    all.warnings.push_back(
        fmt::format("there are more platforms than the limit of {}, so they are not compared",
                    limits::kPlatforms));
    platforms.clear();
  }
  all.platforms.assign(platforms.begin(), platforms.end());
  const Passes passes = runs.size() > 1 ? passes_of_failing_tests(all) : Passes{};
  const RepeatCounter repeats(all);

  const std::vector<std::vector<FailureFacts*>> tests = by_test(all.failures);
  for_each_in_parallel(tests.size(), [&](size_t i) {
    TestAcrossRuns across = test_across_runs(tests[i], passes);
    if (!platforms.empty()) add_passing_platforms(across, all);
    record(across);
    repeats.count(across);
  });
}

}  // namespace nearmiss
