#include "summary/summary.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "runners/dialect.hpp"
#include "summary/clusters.hpp"
#include "summary/findings.hpp"
#include "summary/gaps.hpp"
#include "summary/matrix.hpp"
#include "summary/patterns.hpp"
#include "summary/repeats.hpp"

namespace nearmiss {
namespace {

std::vector<std::string> caveats_of(const std::vector<Finding>& findings) {
  const auto any_advice = [&](const auto& holds) {
    return std::ranges::any_of(findings, [&](const Finding& finding) {
      return finding.suggestion() != nullptr && holds(*finding.suggestion());
    });
  };
  const auto is_lower_bound = [](const Suggestion& one) {
    return one.guarantee == Guarantee::lower_bound;
  };
  const auto scales_by_sum = [](const Finding& finding) {
    return finding.observed.max_rel &&
           finding.assessments.front().facts.comparison->rule.scale == Scale::sum;
  };
  const auto went_past_misses = [](const Finding& finding) {
    return std::ranges::any_of(finding.facts.run->recordings, &Recording::goes_past_misses);
  };
  std::vector<std::string> caveats;
  if (any_advice([](const Suggestion&) { return true; })) {
    caveats.push_back(fmt::format(
        "Each tolerance passes the assertion that failed, on {} values{}. {} inputs may need more.",
        std::ranges::any_of(findings, &Finding::is_repeat) ? "these runs'" : "this run's",
        any_advice(is_lower_bound) ? ", unless it is given as \"at least\"" : "",
        std::ranges::all_of(findings, went_past_misses)
            ? "Random"
            : "Assertions after it did not run, and random"));
  }
  for (const Finding& finding : findings) {
    std::string_view caveat;
    if (finding.suggestion() != nullptr) caveat = finding.suggestion()->caveat;
    if (finding.judgement().verdict == Verdict::no_details)
      caveat = dialect_of(finding.facts.failure->runner).to_show_messages;
    if (!caveat.empty() && std::ranges::find(caveats, caveat) == caveats.end())
      caveats.emplace_back(caveat);
  }
  if (std::ranges::any_of(findings, [](const Finding& it) {
        return it.is_repeat && it.facts.repeats.silent > 0;
      })) {
    caveats.emplace_back(
        "A run that does not name its passing tests counts only where the test failed; pytest "
        "names them with -v or --junitxml.");
  }
  if (std::ranges::any_of(findings, scales_by_sum)) {
    caveats.emplace_back(
        "Where an assertion divides by the sum of both values, its rel is half the error's share "
        "of one value.");
  }
  return caveats;
}

/// Identical logs may be runs of a quick test after all, and their user must be able to tell.
std::string describe_copies(const std::vector<Run>& runs) {
  uint64_t copies = 0;
  for (const Run& run : runs) {
    for (const OtherFile& record : run.other_files)
      copies += record.text == run.fingerprint.text ? 1U : 0U;
  }
  if (copies == 0) return {};
  return fmt::format("{} the same as another, and not counted as a run.",
                     copies == 1 ? "1 file is" : fmt::format("{} files are", copies));
}

void warn_of_overruled_dtypes(Report& report) {
  std::map<std::pair<DtypeSource, Dtype>, std::vector<const Finding*>> by_given;
  for (const Finding& finding : report.findings) {
    if (const auto& given = finding.facts.overruled_dtype)
      by_given[{given->source, given->dtype}].push_back(&finding);
  }
  for (const auto& [declared, findings] : by_given) {
    const bool is_option = declared.first == DtypeSource::option;
    const Finding& first = *findings.front();
    report.warnings.push_back(fmt::format(
        "{} gives {}, but {} is in {}, by {}its tolerance and the doubles that it prints{}",
        is_option ? "--dtype" : "the configuration", name_of(declared.second),
        first.facts.failure->test.empty() ? "a test" : backticked(first.facts.failure->test),
        name_of(first.facts.dtype.value_or(Dtype::f64)), is_option ? "" : "its parameters, or by ",
        findings.size() > 1 ? fmt::format(" ({} tests differ so)", findings.size()) : ""));
  }
}

}  // namespace

Report summarise(std::shared_ptr<const Conclusions> conclusions, std::span<const GroupKey> group_by,
                 std::shared_ptr<const Patch> patch) {
  Report report{conclusions->facts->evidence, std::move(conclusions), std::move(patch)};
  report.findings = findings_in(*report.conclusions, report.patch.get());
  report.warnings = report.facts().warnings;
  report.is_grouped_on_request = !group_by.empty();
  report.clusters = cluster(report.findings, group_by.empty() ? kDefaultGroupKeys : group_by);
  report.matrix = matrix_of(report);
  mark_repeats(report);
  report.patterns = varying_errors(report.findings);
  std::ranges::move(failing_defaults(report.findings), std::back_inserter(report.patterns));
  std::ranges::move(separating_parameters(report.findings), std::back_inserter(report.patterns));
  report.caveats = caveats_of(report.findings);
  for (const Run& run : report.evidence->runs) {
    report.has_tests = report.has_tests || run.has_tests;
    report.passed += run.passed;
    add_warnings(run, report);
    for (const Recording& recording : run.recordings) {
      if (recording.faults == 0) continue;
      report.warnings.push_back(
          fmt::format("{}: the recorder had {}, and missed those comparisons; the first is {}",
                      run.source, counted(recording.faults, "fault"), recording.first_fault));
    }
  }
  warn_of_overruled_dtypes(report);
  std::ranges::copy(report.evidence->baseline.warnings, std::back_inserter(report.warnings));
  if (std::string copies = describe_copies(report.evidence->runs); !copies.empty())
    report.caveats.push_back(std::move(copies));
  return report;
}

}  // namespace nearmiss
