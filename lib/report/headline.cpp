// The sentences that open every report.

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "report/wording.hpp"

namespace nearmiss {
namespace {

std::set<std::string> labels_in(const Report& report) {
  std::set<std::string> platforms;
  for (const Finding& finding : report.findings) platforms.insert(finding.platform.label);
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

std::string headline_without_failures(const Report& report) {
  if (!report.has_tests) {
    return report.evidence->runs.empty() && !report.evidence->errors.empty()
               ? "No input could be read."
               : "No test output was found.";
  }
  if (!report.warnings.empty() || !report.evidence->errors.empty()) {
    return "No failure was found, but the input is incomplete.";
  }
  return report.passed == 0 ? "No test failed, and none is known to have run."
                            : fmt::format("No test failed; {} passed.", report.passed);
}

}  // namespace

std::string headline(const Report& report) {
  std::map<Verdict, size_t> counts;
  size_t failed = 0;
  for (const Finding& finding : report.findings) {
    if (finding.failure->flaky) continue;
    ++counts[finding.judgement().verdict];
    ++failed;
  }
  const size_t flaky = report.findings.size() - failed;
  const std::string retried = flaky == 0
                                  ? ""
                                  : fmt::format(" {} passed only on retry.",
                                                counted(flaky, failed == 0 ? "test" : "other"));
  if (failed == 0) return headline_without_failures(report) + retried;
  const std::set<std::string> platforms = labels_in(report);
  std::string where;
  if (!platforms.contains("")) {
    where = platforms.size() == 1 ? " on " + spell_platform(*platforms.begin())
                                  : fmt::format(" on {} platforms", platforms.size());
  }
  return fmt::format("{} failed{}: {}.{}", counted(failed, "test"), where, verdict_counts(counts),
                     retried);
}

std::string baseline_summary(const Report& report) {
  if (!report.gone) return {};
  const auto added = std::ranges::count(report.findings, Novelty::added, &Finding::novelty);
  const auto grown = std::ranges::count_if(
      report.findings, [](const Finding& finding) { return finding.error_growth.has_value(); });
  const auto unseen = std::ranges::count(*report.gone, false, &GoneFailure::passed);
  return fmt::format("Against the baseline: {} new, {} known{}, {} gone{}.", added,
                     std::ssize(report.findings) - added,
                     grown == 0 ? "" : fmt::format(" ({} with a larger error)", grown),
                     report.gone->size(),
                     unseen == 0 ? "" : fmt::format(" ({} not seen to pass)", unseen));
}

}  // namespace nearmiss
