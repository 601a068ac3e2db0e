#include "facts/other_runs.hpp"

#include <algorithm>
#include <set>
#include <span>
#include <unordered_map>

#include <fmt/format.h>

#include "facts/platform.hpp"
#include "facts/repeats.hpp"
#include "support/limits.hpp"
#include "support/lists.hpp"

namespace nearmiss {
namespace {

using Labels = std::map<const Run*, std::string>;

Labels labels_of(const Evidence& evidence, const Policy& policy) {
  Labels labels;
  for (const Run& run : evidence.runs) labels[&run] = platform_of_run(run, policy).label;
  return labels;
}

/// The outcomes of one test over all jobs.
struct History {
  std::span<Finding* const> findings;
  std::map<std::string_view, uint64_t> failed_attempts;  ///< By platform.
  std::vector<const Run*> passed_in;
  /// Also where only its program is named. On another platform, that may lack the test.
  std::vector<const Run*> passed_in_any_way;
  std::vector<std::string> passes_on;
};

/// For each failing test, by the hash of either of its names or of its program's, the runs in which
/// it passed.
using Passes = std::unordered_map<uint64_t, std::vector<const Run*>>;

Passes passes_of_failing_tests(const Report& report) {
  Passes passes;
  for (const Finding& finding : report.findings) {
    for (const std::string* name : {&finding.failure->test, &finding.failure->alias}) {
      if (!name->empty()) passes.try_emplace(test_hash(finding.failure->suite, *name));
    }
    if (!finding.failure->suite.empty()) passes.try_emplace(test_hash("", finding.failure->suite));
  }
  for (const Run& run : report.evidence->runs) {
    for (const uint64_t test : run.passes) {
      const auto failing = passes.find(test);
      if (failing != passes.end()) failing->second.push_back(&run);
    }
  }
  return passes;
}

History history_of(std::span<Finding* const> findings, const Passes& passes) {
  History history{findings};
  std::set<const Run*> failed_in;
  for (const Finding* finding : findings) {
    history.failed_attempts[finding->job_platform] += finding->failure->attempts;
    failed_in.insert(finding->run);
  }
  const Failure& failure = *findings.front()->failure;
  const auto add_runs = [&](uint64_t test, std::vector<const Run*>& runs) {
    const auto passing = passes.find(test);
    if (passing == passes.end()) return;
    std::ranges::copy_if(passing->second, std::back_inserter(runs),
                         [&](const Run* run) { return !failed_in.contains(run); });
    sort_and_drop_repeats(runs);
  };
  add_runs(test_hash(failure.suite, failure.test), history.passed_in);
  add_runs(test_hash(failure.suite, failure.alias), history.passed_in);
  history.passed_in_any_way = history.passed_in;
  add_runs(test_hash("", failure.suite), history.passed_in_any_way);
  return history;
}

void add_passing_platforms(History& history, const Labels& labels) {
  for (const Run* run : history.passed_in) {
    const std::string& label = labels.at(run);
    if (!label.empty() && !history.failed_attempts.contains(label))
      history.passes_on.push_back(label);
  }
  sort_and_drop_repeats(history.passes_on);
}

/// Runs are repeats of each other if they are of one platform.
class RepeatCounter {
 public:
  /// A run of no known platform, such as a JUnit file, joins the only platform that there is.
  RepeatCounter(const Labels& labels, const std::vector<std::string>& platforms)
      : labels_(labels), only_platform_(platforms.size() == 1 ? platforms.front() : "") {
    for (const auto& [run, label] : labels) quiet_runs_[platform_of(run)] += is_quiet(*run);
  }

  void count(const History& history) const {
    struct Outcomes {
      std::vector<Finding*> failures;
      uint64_t passed = 0;
      uint64_t quiet = 0;
    };
    std::map<std::string_view, Outcomes> platforms;
    for (Finding* finding : history.findings) {
      Outcomes& outcomes = platforms[platform_of(finding->run)];
      outcomes.failures.push_back(finding);
      outcomes.quiet += is_quiet(*finding->run);
    }
    for (const Run* run : history.passed_in_any_way) {
      const auto failing = platforms.find(platform_of(run));
      if (failing == platforms.end()) continue;
      ++failing->second.passed;
      failing->second.quiet += is_quiet(*run);
    }
    for (const auto& [platform, outcomes] : platforms) {
      const Repeats repeats =
          repeats_of(outcomes.failures, outcomes.passed, quiet_runs_.at(platform) - outcomes.quiet);
      for (Finding* finding : outcomes.failures) finding->repeats = repeats;
    }
  }

 private:
  static uint64_t is_quiet(const Run& run) { return run.passes.size() < run.passed ? 1 : 0; }

  std::string_view platform_of(const Run* run) const {
    const std::string& label = labels_.at(run);
    return label.empty() ? only_platform_ : label;
  }

  const Labels& labels_;
  std::string only_platform_;
  std::map<std::string_view, uint64_t> quiet_runs_;
};

/// Other arithmetic gives another rounding error, so an equal one comes from the code.
bool fails_alike_everywhere(const History& history) {
  constexpr double kSameAmount = 1.01;
  const size_t platforms = history.failed_attempts.size() - history.failed_attempts.count("");
  if (platforms < 2 || !history.passes_on.empty()) return false;
  const bool absolute = history.findings.front()->observed.max_abs.has_value();
  const auto [least, most] = std::ranges::minmax(
      history.findings, {}, [&](const Finding* finding) { return error_of(*finding, absolute); });
  return error_of(*least, absolute) > 0 &&
         error_of(*most, absolute) <= error_of(*least, absolute) * kSameAmount;
}

void record(const History& history) {
  std::shared_ptr<const Split> split;
  if (!history.passes_on.empty()) {
    std::vector<std::string> failing;
    for (const Finding* finding : history.findings) failing.push_back(finding->platform.label);
    sort_and_drop_repeats(failing);
    if (failing.front().empty()) failing.clear();
    split = std::make_shared<const Split>(Split{history.passes_on, std::move(failing)});
  }
  const bool is_alike = fails_alike_everywhere(history);
  for (Finding* finding : history.findings) {
    finding->fails_alike_everywhere = is_alike;
    finding->runs_seen = history.failed_attempts.at(finding->job_platform);
    finding->split = split;
  }
}

}  // namespace

void compare_runs(Report& report, const Policy& policy) {
  const Labels labels = labels_of(*report.evidence, policy);
  std::set<std::string> platforms;
  for (const auto& [run, label] : labels) {
    if (!label.empty() && run->has_tests) platforms.insert(label);
  }
  if (platforms.size() > limits::kPlatforms) {
    report.warnings.push_back(
        fmt::format("there are more platforms than the limit of {}, so they are not compared",
                    limits::kPlatforms));
    platforms.clear();
  }
  report.platforms.assign(platforms.begin(), platforms.end());
  const Passes passes = labels.size() > 1 ? passes_of_failing_tests(report) : Passes{};
  const RepeatCounter repeats(labels, report.platforms);

  std::unordered_map<uint64_t, std::vector<Finding*>> by_test(report.findings.size());
  for (Finding& finding : report.findings) by_test[finding.identity].push_back(&finding);
  for (const auto& [test, findings] : by_test) {
    History history = history_of(findings, passes);
    if (!platforms.empty()) add_passing_platforms(history, labels);
    record(history);
    repeats.count(history);
  }
}

}  // namespace nearmiss
