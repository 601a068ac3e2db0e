#include "summary/rows.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

namespace nearmiss {
namespace {

double size_of_error(const Finding& finding) {
  const Suggestion* suggestion = finding.suggestion();
  const bool is_relative =
      (suggestion != nullptr && suggestion->moves_rtol) || !finding.observed.max_abs;
  const double error =
      (is_relative ? finding.observed.max_rel : finding.observed.max_abs).value_or(0);
  return std::isnan(error) ? HUGE_VAL : error;
}

bool has_several_platforms(const Report& report) {
  return std::ranges::any_of(report.findings, [&](const Finding& finding) {
    return finding.platform.label != report.findings.front().platform.label;
  });
}

}  // namespace

const Suggestion& Advice::suggestion() const {
  static const Suggestion kNone;
  return assessment != nullptr && assessment->suggestion ? *assessment->suggestion : kNone;
}

std::vector<Row> rows_of(const Report& report) {
  std::vector<Row> rows;
  Row silent;
  const bool names_platform = has_several_platforms(report);
  for (const Cluster& cluster : report.clusters) {
    std::map<Verdict, Row> by_verdict;
    for (const size_t index : cluster.findings) {
      const Finding& finding = report.findings[index];
      const Verdict verdict = finding.judgement().verdict;
      Row& row = verdict == Verdict::no_details ? silent : by_verdict[verdict];
      row.verdict = verdict;
      row.cluster = &cluster;
      row.names_platform = names_platform;
      row.findings.push_back(&finding);
    }
    for (auto& [verdict, row] : by_verdict) {
      std::ranges::stable_sort(row.findings, std::greater{}, [](const Finding* finding) {
        return std::pair(!finding->judgement().is_taken_over(), size_of_error(*finding));
      });
      rows.push_back(std::move(row));
    }
  }
  std::ranges::sort(silent.findings);
  if (!silent.findings.empty()) rows.push_back(std::move(silent));
  std::ranges::stable_sort(rows, {}, [](const Row& row) {
    return std::pair(row.verdict, -static_cast<double>(row.findings.size()));
  });
  return rows;
}

std::vector<Advice> advice_of(const Row& row) {
  std::vector<Advice> groups;
  std::map<std::tuple<std::string_view, uint64_t, std::string_view, std::string_view>, size_t>
      places;
  const auto add = [&](Advice advice, const Finding* finding) {
    // Tests without advice are one group, wherever they stand.
    const Frame* at = advice.assessment == nullptr ? nullptr : advice.location;
    const decltype(places)::key_type key(at == nullptr ? std::string_view{} : at->file,
                                         at == nullptr ? 0 : at->line, advice.suggestion().code,
                                         advice.suggestion().change);
    const auto [place, added] = places.try_emplace(key, groups.size());
    if (added) groups.push_back(std::move(advice));
    std::vector<const Finding*>& findings = groups[place->second].findings;
    if (findings.empty() || findings.back() != finding) findings.push_back(finding);
  };
  for (const Finding* finding : row.findings) {
    if (finding->suggestion() == nullptr) add({.location = finding->location}, finding);
    for (const Assessment& assessment : finding->assessments) {
      if (!assessment.suggestion || finding->suggestion() == nullptr) continue;
      const std::vector<Frame>& frames = assessment.comparison->frames;
      const bool is_first = &assessment == finding->assessments.data();
      const Frame* location = is_first || frames.empty() ? finding->location : &frames.front();
      add({&assessment, location}, finding);
    }
  }
  return groups;
}

}  // namespace nearmiss
