// The sentences that open every report.

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include <fmt/format.h>

#include "report/culprits.hpp"
#include "report/loosened.hpp"
#include "report/wording.hpp"
#include "summary/gaps.hpp"
#include "support/pattern.hpp"
#include "support/unicode.hpp"

namespace nearmiss {
namespace {

std::set<std::string> labels_in(const Report& report) {
  std::set<std::string> platforms;
  for (const Finding& finding : report.findings) platforms.insert(finding.facts.platform.label);
  return platforms;
}

std::string verdict_counts(const std::map<Verdict, size_t>& counts) {
  std::vector<std::string> parts;
  for (const Verdict verdict : {Verdict::suspect, Verdict::rounding, Verdict::unclear,
                                Verdict::not_numeric, Verdict::no_details}) {
    const auto found = counts.find(verdict);
    if (found == counts.end()) continue;
    const size_t count = found->second;
    const auto agree = [&](std::string_view one, std::string_view many) {
      return count == 1 ? one : many;
    };
    std::string_view words = agree("shows no message", "show no message");
    if (verdict == Verdict::suspect) words = agree("looks like a bug", "look like a bug");
    if (verdict == Verdict::rounding)
      words = parts.empty() ? agree("looks like rounding", "look like rounding") : "like rounding";
    if (verdict == Verdict::unclear) words = agree("is unclear", "are unclear");
    if (verdict == Verdict::not_numeric) words = agree("is not numeric", "are not numeric");
    const std::string subject =
        counts.size() == 1 ? std::string(agree("it", "they")) : std::to_string(count);
    parts.push_back(fmt::format("{} {}", subject, words));
  }
  return join(parts, ", ");
}

/// "`3.log` is incomplete: a build failed", for the run that says most; empty if all are complete.
std::string describe_gaps(const Evidence& evidence) {
  constexpr size_t kLongestName = 80;
  std::vector<const Run*> runs;
  for (const Run& run : evidence.runs) {
    // Failures that are pasted seldom come with their summary.
    const bool is_an_excerpt =
        is_red(run) && !run.gaps.empty() && run.gaps.front().kind >= GapKind::cut_short;
    if (!is_complete(run) && !is_an_excerpt) runs.push_back(&run);
  }
  if (runs.empty())
    return evidence.errors.empty()
               ? ""
               : counted(evidence.errors.size(), "input") + " could not be read whole";
  const Run& gravest = *std::ranges::min(runs, {}, [](const Run* run) {
    return std::pair(run->gaps.empty(), run->gaps.empty() ? GapKind{} : run->gaps.front().kind);
  });
  if (evidence.runs.size() == 1)
    return fmt::format("the run is incomplete ({})", why_incomplete(gravest));
  return fmt::format("{} of {} runs {} incomplete (in {}, {})", runs.size(), evidence.runs.size(),
                     runs.size() == 1 ? "is" : "are",
                     backticked(gravest.job.empty() ? shorten_front(gravest.source, kLongestName)
                                                    : shorten(gravest.job, kLongestName)),
                     why_incomplete(gravest));
}

std::string headline_without_failures(const Report& report) {
  const Evidence& evidence = *report.evidence;
  const auto has_gaps = [](const Run& run) { return !run.gaps.empty(); };
  if (evidence.runs.empty() && !evidence.errors.empty()) return "No input could be read.";
  if (!report.has_tests) {
    return std::ranges::any_of(evidence.runs, has_gaps)
               ? fmt::format("No test output was found, and {}.", describe_gaps(evidence))
               : "No test output was found.";
  }
  if (const std::string gaps = describe_gaps(evidence); !gaps.empty())
    return fmt::format("No failure was found, but {}.", gaps);
  return report.passed == 0 ? "No test failed, and none is known to have run."
                            : fmt::format("No test failed; {} passed.", report.passed);
}

/// " The baseline is run 55 of `main`, commit `1a2b3c4`, 2026-01-14.", as far as that is known.
std::string describe_baseline(const std::vector<Run>& runs) {
  constexpr size_t kShortCommit = 7;
  constexpr size_t kLongestBranch = 100;
  std::set<uint64_t> numbers;
  std::set<std::string_view> commits;
  for (const Run& run : runs) {
    numbers.insert(run.origin.run);
    commits.insert(run.origin.commit);
  }
  if (runs.empty()) return {};
  const Origin& origin = runs.front().origin;
  std::vector<std::string> parts;
  if (!numbers.contains(0)) {
    std::vector<std::string> names;
    names.reserve(numbers.size());
    for (const uint64_t number : numbers) names.push_back(fmt::format("run {}", number));
    parts.push_back(
        join(names, " and ") +
        (origin.branch.empty() ? "" : " of " + backticked(shorten(origin.branch, kLongestBranch))));
  }
  if (commits.size() == 1 && !origin.commit.empty())
    parts.push_back("commit " + backticked(origin.commit.substr(0, kShortCommit)));
  if (parts.empty()) return {};
  static const Pattern kDate(R"(^\d{4}-\d\d-\d\d)");
  if (const Match date = kDate.find(origin.time)) parts.emplace_back(date[0]);
  return " The baseline is " + join(parts, ", ") + ".";
}

}  // namespace

std::string headline(const Report& report) {
  // A test has the gravest verdict of the runs in which it stayed red.
  std::unordered_map<uint64_t, Verdict> verdicts;
  uint64_t runs = 1;
  for (const Finding& finding : report.findings) {
    if (finding.facts.failure->flaky) continue;
    const Verdict own = finding.judgement().verdict;
    Verdict& gravest = verdicts.try_emplace(finding.facts.identity, own).first->second;
    gravest = std::min(gravest, own);
    if (finding.facts.repeats.total > 1)
      runs = std::max(runs, finding.facts.repeats.total + finding.facts.repeats.silent);
  }
  std::map<Verdict, size_t> counts;
  for (const auto& [test, verdict] : verdicts) ++counts[verdict];
  const size_t failed = verdicts.size();
  const size_t flaky = count_tests_if(
      report, [&](const Finding& it) { return !verdicts.contains(it.facts.identity); });
  const std::string retried = flaky == 0
                                  ? ""
                                  : fmt::format(" {} passed only on retry.",
                                                counted(flaky, failed == 0 ? "test" : "other"));
  const std::string drift =
      count_loosened(report) +
      (report.facts().drifted.empty()
           ? ""
           : fmt::format(" {} moved far beyond rounding.",
                         counted(report.facts().drifted.size(), "passing test")));
  if (failed == 0) return headline_without_failures(report) + retried + drift;
  const std::set<std::string> platforms = labels_in(report);
  std::string where;
  if (!platforms.contains("")) {
    where = platforms.size() == 1 ? " on " + spell_platform(*platforms.begin())
                                  : fmt::format(" on {} platforms", platforms.size());
  }
  if (runs > 1 && platforms.size() == 1) where += fmt::format(" across {} runs", runs);
  const std::string gaps = describe_gaps(*report.evidence);
  return fmt::format("{} failed{}: {}.{}{}", counted(failed, "test"), where, verdict_counts(counts),
                     retried + drift, gaps.empty() ? "" : " " + capitalised(gaps) + ".");
}

std::string baseline_summary(const Report& report) {
  if (!report.facts().gone) return {};
  if (const std::string found = summary_of_experiments(report); !found.empty())
    return found + describe_baseline(report.evidence->baseline.runs);
  const size_t all =
      count_tests_if(report, [](const Finding& it) { return it.facts.novelty.has_value(); });
  const size_t added =
      count_tests_if(report, [](const Finding& it) { return it.facts.novelty == Novelty::added; });
  const size_t grown = count_tests_if(
      report, [](const Finding& it) { return it.facts.error_growth && !it.facts.has_worsened; });
  const auto unseen = std::ranges::count(*report.facts().gone, false, &GoneFailure::passed);
  return fmt::format("Against the baseline: {} new, {} known{}, {} gone{}.{}", added, all - added,
                     grown == 0 ? "" : fmt::format(" ({} with a larger error)", grown),
                     report.facts().gone->size(),
                     unseen == 0 ? "" : fmt::format(" ({} not seen to pass)", unseen),
                     describe_baseline(report.evidence->baseline.runs));
}

}  // namespace nearmiss
