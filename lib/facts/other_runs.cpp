#include "facts/other_runs.hpp"

#include <algorithm>
#include <set>
#include <span>
#include <unordered_map>

#include <fmt/core.h>

#include "facts/platform.hpp"
#include "support/limits.hpp"
#include "support/lists.hpp"

namespace nearmiss {
namespace {

bool passed_in(const Run& run, const Failure& failure) {
  const auto has = [&](std::string_view name) {
    return !name.empty() && std::ranges::binary_search(run.passes, test_hash(failure.suite, name));
  };
  return has(failure.test) || has(failure.alias);
}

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

void record(const History& history) {
  std::vector<std::string> failing;
  if (!history.passes_on.empty()) {
    for (const Finding* finding : history.findings) failing.push_back(finding->platform.label);
    sort_and_drop_repeats(failing);
    if (failing.front().empty()) failing.clear();
  }
  for (Finding* finding : history.findings) {
    finding->runs_seen = history.failed_attempts.at(finding->job_platform);
    finding->passes_on = history.passes_on;
    finding->fails_on = failing;
  }
}

double error_of(const Finding& finding, bool absolute) {
  return (absolute ? finding.observed.max_abs : finding.observed.max_rel).value_or(0);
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

void compare_with_baseline(Report& report, const Report& baseline, const Policy& policy) {
  // Random inputs move an error this much from run to run.
  constexpr double kClearGrowth = 1.5;
  std::unordered_map<uint64_t, std::vector<const Finding*>> before;
  for (const Finding& finding : baseline.findings) before[finding.identity].push_back(&finding);
  const auto is_same_platform = [](std::string_view a, std::string_view b) {
    return a == b || a.empty() || b.empty();
  };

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
