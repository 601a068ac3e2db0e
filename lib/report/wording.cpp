#include "report/wording.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include <fmt/core.h>

namespace nearmiss {
namespace {

/// A label that is plainly one needs no quoting; a saved report can carry any text as a label.
std::string spell_platform(std::string_view label) {
  const std::string rest = replace_all(label, "x86_64", "");
  const auto is_plain = [](char c) { return is_lower(c) || is_digit(c) || c == '-'; };
  return std::ranges::all_of(rest, is_plain) && !contains(rest, "gh-") ? std::string(label)
                                                                       : backticked(label);
}

std::string spell_platforms(const std::vector<std::string>& labels) {
  std::vector<std::string> spelled;
  spelled.reserve(labels.size());
  for (const std::string& label : labels) spelled.push_back(spell_platform(label));
  return join(spelled, ", ");
}

std::set<std::string> platforms_of(const Report& report) {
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
  const std::set<std::string> platforms = platforms_of(report);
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

std::string title_of(const Row& row) {
  if (!row.cluster->example.empty()) return row.cluster->example;
  if (!row.cluster->op.empty()) return row.cluster->op;
  std::set<std::string> ops;
  for (const Finding* finding : row.findings)
    ops.emplace(finding->op.empty() ? kUnknownOp : finding->op);
  constexpr size_t kMostNamed = 3;
  return ops.size() <= kMostNamed ? join({ops.begin(), ops.end()}, ", ")
                                  : counted(ops.size(), "op");
}

std::string describe_row(const Row& row) {
  std::vector<std::string> parts;
  const bool is_one_cluster = row.verdict != Verdict::no_details;
  if (is_one_cluster && row.cluster->dtype)
    parts.emplace_back(name_of(row.cluster->dtype.value_or(Dtype::f64)));
  if (is_one_cluster && !row.cluster->platform.empty() && row.names_platform) {
    parts.push_back(spell_platform(row.cluster->platform));
  }
  parts.push_back(counted(row.findings.size(), "test"));
  if (row.cluster->numbers_vary) parts.emplace_back("numbers vary");
  const auto added = std::ranges::count(row.findings, Novelty::added, &Finding::novelty);
  if (added > 0) parts.push_back(fmt::format("{} new", added));
  return join(parts, ", ");
}

std::string describe_error(const Finding& finding) {
  const Observed& observed = finding.observed;
  const Suggestion* suggestion = finding.suggestion();
  std::vector<std::string> parts;
  const bool shows_abs = observed.max_abs && (suggestion == nullptr || !suggestion->moves_rtol);
  const bool shows_rel = observed.max_rel && (suggestion == nullptr || !shows_abs);
  if (shows_abs) parts.push_back("abs " + format_brief(observed.max_abs.value_or(0)));
  if (shows_rel) parts.push_back("rel " + format_brief(observed.max_rel.value_or(0)));
  if (suggestion != nullptr && suggestion->guarantee == Guarantee::lower_bound && !parts.empty()) {
    return parts.front() + " or more";
  }
  if (observed.ulps && (*observed.ulps < 1e5 || parts.empty())) {
    parts.push_back(format_brief(*observed.ulps) + (*observed.ulps == 1 ? " ULP" : " ULPs"));
  }
  return join(parts, ", ");
}

std::string reasons_of(const Judgement& judgement) {
  return join(word_reasons(judgement), " ");
}

std::string reasons_of(const Row& row) {
  const Judgement& judgement = row.worst().judgement();
  std::string reasons = reasons_of(judgement);
  if (row.verdict != Verdict::suspect || next_step_of(judgement) == kFindTheCause) return reasons;
  const auto differs = [&](const Finding* other) {
    return other->judgement().rule() != judgement.rule();
  };
  const auto other = std::ranges::find_if(row.findings, differs);
  if (other == row.findings.end()) return reasons;
  const std::string error = describe_error(**other);
  return fmt::format("{} That holds for {} of the {} tests{}.", reasons,
                     std::ranges::count_if(row.findings, std::not_fn(differs)), row.findings.size(),
                     error.empty() ? "" : "; the worst of the others has " + error);
}

std::string describe_tolerance(const Tolerance& tolerance) {
  if (tolerance.digits) return fmt::format("{} digits", *tolerance.digits);
  if (tolerance.ulps) return format_brief(*tolerance.ulps) + " ULPs";
  std::vector<std::string> parts;
  if (tolerance.rtol > 0) parts.push_back("rtol " + format_brief(tolerance.rtol.value_or(0)));
  if (tolerance.atol > 0) parts.push_back("atol " + format_brief(tolerance.atol.value_or(0)));
  if (parts.empty() && tolerance.atol) return "exact";
  return join(parts, ", ");
}

std::string describe_cost(const Assessment& assessment) {
  if (!assessment.suggestion) return {};
  const Suggestion& suggestion = *assessment.suggestion;
  std::vector<std::string> parts;
  if (const std::string now = describe_tolerance(assessment.comparison->tolerance); !now.empty())
    parts.push_back("now " + now);
  if (suggestion.times_looser) parts.push_back(format_brief(*suggestion.times_looser) + "x looser");
  parts.push_back("headroom " + format_brief(suggestion.headroom) + "x");
  return join(parts, "; ");
}

std::vector<std::string> remarks_on(const Advice& advice) {
  const Suggestion& suggestion = advice.suggestion();
  const Finding& finding = *advice.findings.front();
  std::vector<std::string> remarks;
  if (finding.helper != nullptr && suggestion.code.empty()) {
    remarks.push_back(fmt::format("The test asserts through a helper, at {}.",
                                  backticked(spell_location(finding.helper))));
  }
  if (!suggestion.only_on.empty()) {
    remarks.push_back(fmt::format("It passes on {}, so loosen it on {} only.",
                                  spell_platforms(finding.passes_on),
                                  spell_platforms(suggestion.only_on)));
  }
  remarks.insert(remarks.end(), suggestion.notes.begin(), suggestion.notes.end());
  return remarks;
}

std::string describe_cell(const PlatformMatrix::Cell& cell) {
  std::vector<std::string> parts;
  if (cell.failed > 0) parts.push_back(fmt::format("{} failed", cell.failed));
  if (cell.passed > 0) parts.push_back(fmt::format("{} passed", cell.passed));
  return parts.empty() ? "not seen" : join(parts, ", ");
}

std::string fate_of(const GoneFailure& gone) {
  return gone.passed ? " (passes)" : " (not seen to pass)";
}

std::string name_of_test(const Finding& finding) {
  const Failure& failure = *finding.failure;
  const std::string test = failure.test.empty() ? "(unnamed test)" : failure.test;
  return failure.suite.empty() ? test : fmt::format("{} in {}", test, failure.suite);
}

std::string tags_of(const Finding& finding) {
  std::vector<std::string> tags;
  if (finding.failure->flaky) tags.emplace_back("flaky");
  if (finding.failure->crashed) tags.emplace_back("did not finish");
  if (finding.novelty) tags.emplace_back(name_of(*finding.novelty));
  if (finding.error_growth)
    tags.push_back("error grew " + format_brief(*finding.error_growth) + "x");
  if (finding.runs_seen > 1) tags.push_back(fmt::format("failed in {} runs", finding.runs_seen));
  const Suggestion* suggestion = finding.suggestion();
  if (!finding.passes_on.empty() && (suggestion == nullptr || suggestion->only_on.empty())) {
    tags.push_back("passes on " + spell_platforms(finding.passes_on));
  }
  return join(tags, ", ");
}

std::string spell_location(const Frame* frame) {
  return frame == nullptr ? "" : fmt::format("{}:{}", frame->file, frame->line);
}

std::string log_position(const Finding& finding) {
  const Failure& failure = *finding.failure;
  return fmt::format("{}:{}",
                     after_last(failure.log.empty() ? finding.run->source : failure.log, "/"),
                     failure.log_line);
}

}  // namespace nearmiss
