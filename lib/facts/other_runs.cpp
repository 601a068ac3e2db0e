#include "facts/other_runs.hpp"

#include <algorithm>
#include <set>
#include <span>
#include <unordered_map>
#include <unordered_set>

#include <fmt/core.h>

#include "facts/platform.hpp"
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

/// A platform that is unknown may be any.
bool is_same_platform(std::string_view a, std::string_view b) {
  return a == b || a.empty() || b.empty();
}

/// A run's platform as the user calls it, and as its log shows it.
struct Machine {
  std::string given;
  std::string detected;

  Machine(const Run& run, const Policy& policy)
      : given(run.label),
        detected(platform_of_run({.source = run.source, .job = run.job, .clues = run.clues}, policy)
                     .label) {}

  /// A label on one side alone says nothing of whether the machines differ.
  bool is_like(const Machine& other) const {
    if (!given.empty() && !other.given.empty()) return given == other.given;
    const bool names_it = given.empty() ? detected == other.given : given == other.detected;
    return names_it || is_same_platform(detected, other.detected);
  }
};

/// The outcomes of one test over all jobs.
struct History {
  std::span<Finding* const> findings;
  std::map<std::string_view, uint64_t> failed_attempts;  ///< By platform.
  std::vector<std::string> passes_on;
};

/// For each failing test, by the hash of either of its names, the platforms on which it passed.
using Passes = std::unordered_map<uint64_t, std::set<std::string_view>>;

Passes passes_of_failing_tests(const Report& report, const Labels& labels) {
  Passes passes;
  for (const Finding& finding : report.findings) {
    for (const std::string* name : {&finding.failure->test, &finding.failure->alias}) {
      if (!name->empty()) passes.try_emplace(test_hash(finding.failure->suite, *name));
    }
  }
  for (const auto& [run, label] : labels) {
    for (const uint64_t test : run->passes) {
      const auto failing = passes.find(test);
      if (failing != passes.end() && !label.empty()) failing->second.insert(label);
    }
  }
  return passes;
}

History history_of(std::span<Finding* const> findings, const Passes& passes) {
  History history{findings};
  for (const Finding* finding : findings)
    history.failed_attempts[finding->job_platform] += finding->failure->attempts;
  const Failure& failure = *findings.front()->failure;
  for (const std::string* name : {&failure.test, &failure.alias}) {
    const auto passing = passes.find(test_hash(failure.suite, *name));
    if (passing == passes.end()) continue;
    for (const std::string_view label : passing->second) {
      if (!history.failed_attempts.contains(label)) history.passes_on.emplace_back(label);
    }
  }
  sort_and_drop_repeats(history.passes_on);
  return history;
}

double error_of(const Finding& finding, bool absolute) {
  return (absolute ? finding.observed.max_abs : finding.observed.max_rel).value_or(0);
}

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
  std::vector<std::string> failing;
  if (!history.passes_on.empty()) {
    for (const Finding* finding : history.findings) failing.push_back(finding->platform.label);
    sort_and_drop_repeats(failing);
    if (failing.front().empty()) failing.clear();
  }
  const bool is_alike = fails_alike_everywhere(history);
  for (Finding* finding : history.findings) {
    finding->fails_alike_everywhere = is_alike;
    finding->runs_seen = history.failed_attempts.at(finding->job_platform);
    finding->passes_on = history.passes_on;
    finding->fails_on = failing;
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
  const bool compares = !platforms.empty() && labels.size() > 1;
  const Passes passes = compares ? passes_of_failing_tests(report, labels) : Passes{};

  std::unordered_map<uint64_t, std::vector<Finding*>> by_test(report.findings.size());
  for (Finding& finding : report.findings) by_test[finding.identity].push_back(&finding);
  for (const auto& [test, findings] : by_test) record(history_of(findings, passes));
}

void mark_passes_in_baseline(Evidence& evidence, const Evidence& baseline, const Policy& policy) {
  std::vector<std::pair<const Run*, Machine>> earlier;
  earlier.reserve(baseline.runs.size());
  for (const Run& run : baseline.runs) earlier.emplace_back(&run, Machine(run, policy));
  for (Run& run : evidence.runs) {
    const Machine machine(run, policy);
    std::vector<const Run*> alike;
    std::unordered_set<uint64_t> failed;
    for (const auto& [old, its_machine] : earlier) {
      if (run.failures.empty() || !machine.is_like(its_machine)) continue;
      alike.push_back(old);
      for (const Failure& failure : old->failures)
        failed.insert(test_hash(failure.suite, failure.test));
    }
    for (Failure& failure : run.failures) {
      failure.passed_in_baseline =
          !failed.contains(test_hash(failure.suite, failure.test)) &&
          std::ranges::any_of(alike, [&](const Run* old) { return passed_in(*old, failure); });
    }
  }
}

void compare_with_baseline(Report& report, const Report& baseline, const Policy& policy) {
  // Random inputs move an error this much from run to run.
  constexpr double kClearGrowth = 1.5;
  std::unordered_map<uint64_t, std::vector<const Finding*>> before;
  for (const Finding& finding : baseline.findings) before[finding.identity].push_back(&finding);
  std::set<const Finding*> still_failing;
  for (Finding& finding : report.findings) {
    finding.novelty = Novelty::added;
    const bool absolute = finding.observed.max_abs.has_value();
    double old_error = 0;
    for (const Finding* old : before[finding.identity]) {
      if (!is_same_platform(old->platform.label, finding.platform.label)) continue;
      finding.novelty = Novelty::known;
      still_failing.insert(old);
      old_error = std::max(old_error, error_of(*old, absolute));
    }
    const double growth = old_error > 0 ? error_of(finding, absolute) / old_error : 0;
    if (growth >= kClearGrowth) finding.error_growth = growth;
  }

  const Labels labels = labels_of(*report.evidence, policy);
  std::vector<GoneFailure> gone;
  for (const Finding& old : baseline.findings) {
    if (still_failing.contains(&old)) continue;
    const bool passed = std::ranges::any_of(labels, [&](const auto& entry) {
      return is_same_platform(entry.second, old.job_platform) &&
             passed_in(*entry.first, *old.failure);
    });
    gone.push_back({old.failure->test, old.failure->suite, old.platform.label, passed});
  }
  report.gone = std::move(gone);
}

}  // namespace nearmiss
