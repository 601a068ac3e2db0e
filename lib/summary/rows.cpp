#include "summary/rows.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>
#include <unordered_set>

#include "facts/location.hpp"
#include "summary/causes.hpp"
#include "summary/culprits.hpp"

namespace nearmiss {
namespace {

double size_of_error(const Finding& finding) {
  if (finding.assessments.empty()) return 0;
  // A NaN has no size, and is the worst.
  return share_of_error(finding).value_or(finding.judgement().verdict == Verdict::suspect ? HUGE_VAL
                                                                                          : 0);
}

/// An edit with no known factor ranks below any other, and above no edit.
double looseness_of(const AdviceGroup& advice) {
  return advice.assessment == nullptr ? -1 : advice.suggestion().times_looser.value_or(0);
}

std::vector<AdviceGroup> advice_of(const Row& row) {
  std::vector<AdviceGroup> groups;
  std::map<std::tuple<std::string_view, uint64_t, std::string_view, std::string_view>, size_t>
      places;
  const auto add = [&](AdviceGroup advice, const Finding* finding) {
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
      const std::vector<Frame>& frames = assessment.facts.comparison->frames;
      const bool is_first = &assessment == finding->assessments.data();
      const Frame* location = is_first || frames.empty() ? finding->location : own_frame(frames);
      add({&assessment, location}, finding);
    }
  }
  if (row.verdict == Verdict::rounding && row.culprit == nullptr)
    std::ranges::stable_sort(groups, std::greater{}, looseness_of);
  std::unordered_set<uint64_t> listed;
  for (AdviceGroup& advice : groups) {
    std::ranges::copy_if(
        advice.findings, std::back_inserter(advice.to_list), [&](const Finding* it) {
          return listed.insert(it->facts.identity).second || it->facts.failure->test.empty();
        });
  }
  return groups;
}

/// Of rounding, a reviewer wants to see the loosest edit, and the error that asks for it.
void lead_with_loosest_edit(Row& row) {
  const std::vector<const Finding*>& loosest = row.loosest().findings;
  const std::set<const Finding*> asking(loosest.begin(), loosest.end());
  const auto asks = [&](const Finding* it) { return asking.contains(it); };
  if (std::ranges::is_partitioned(row.findings, asks)) return;
  std::ranges::stable_partition(row.findings, asks);
  row.advice = advice_of(row);
}

bool has_several_platforms(const Report& report) {
  return std::ranges::any_of(report.findings, [&](const Finding& finding) {
    return finding.facts.platform.label != report.findings.front().facts.platform.label;
  });
}

std::vector<Row> in_order(std::vector<Row> rows) {
  for (Row& row : rows) {
    std::ranges::stable_sort(row.findings, std::greater{}, [&](const Finding* finding) {
      const Judgement& judgement = finding->judgement();
      const std::optional<Movement>& movement = judgement.reasons.front().movement;
      const bool tells_of_the_culprit = row.culprit != nullptr && movement && movement->noise;
      // What a test with several culprits shows is not of one alone.
      return std::tuple(judgement.verdict == row.verdict, !judgement.is_taken_over(),
                        finding->facts.culprits().size() < 2,
                        tells_of_the_culprit ? movement->times_noise() : 0,
                        size_of_error(*finding));
    });
    const std::optional<Experiment>& experiment = row.worst().facts.failure->experiment;
    row.shares_its_blame = experiment && std::ranges::all_of(row.findings, [&](const Finding* it) {
                             return it->facts.is_blamed_on(experiment->blame);
                           });
    row.advice = advice_of(row);
    if (row.verdict == Verdict::rounding) lead_with_loosest_edit(row);
    for (const Finding* finding : row.findings) {
      if (row.names_platform && !finding->facts.platform.label.empty())
        row.platforms_of_tests[finding->facts.identity].insert(finding->facts.platform.label);
    }
    row.shares_its_runs = std::ranges::all_of(row.findings, [&](const Finding* finding) {
      const Repeats& first = row.worst().facts.repeats;
      return finding->facts.repeats.failed == first.failed &&
             finding->facts.repeats.total == first.total;
    });
  }
  std::ranges::stable_sort(rows, {}, [](const Row& row) {
    const double looseness = row.verdict == Verdict::rounding ? looseness_of(row.loosest()) : 0;
    return std::tuple(row.section(), row.culprit == nullptr, -looseness,
                      -static_cast<double>(row.findings.size()));
  });
  for (size_t i = 1; i < rows.size(); ++i) {
    const std::optional<NextStep>& step = rows[i].worst().judgement().settled_by;
    rows[i].is_settled_like_the_last = step && step == rows[i - 1].worst().judgement().settled_by;
  }
  return rows;
}

}  // namespace

const Suggestion& AdviceGroup::suggestion() const {
  static const Suggestion kNone;
  return assessment != nullptr && assessment->suggestion ? *assessment->suggestion : kNone;
}

const Assessment& AdviceGroup::assessment_to_show() const {
  return assessment != nullptr ? *assessment : findings.front()->assessments.front();
}

const AdviceGroup& Row::loosest() const {
  return *std::ranges::max_element(advice, {}, looseness_of);
}

std::string_view part_of_cluster(const Finding& finding, const Report& report) {
  const bool is_parted =
      finding.facts.op.empty() && !finding.assessments.empty() && !report.is_grouped_on_request;
  return is_parted ? home_of(finding) : "";
}

std::vector<Row> rows_by_cluster(const Report& report) {
  std::vector<Row> rows;
  std::map<bool, Row> silent;
  const bool names_platform = has_several_platforms(report);
  for (const Cluster& cluster : report.clusters) {
    std::map<std::tuple<bool, Verdict, std::string_view>, Row> parts;
    for (const size_t index : cluster.findings) {
      const Finding& finding = report.findings[index];
      if (finding.is_repeat || (!finding.facts.culprits().empty() && !report.is_grouped_on_request))
        continue;
      const Verdict verdict = finding.judgement().verdict;
      const bool is_known = finding.facts.novelty == Novelty::known;
      Row& row = verdict == Verdict::no_details
                     ? silent[is_known]
                     : parts[{is_known, verdict, part_of_cluster(finding, report)}];
      row.verdict = verdict;
      row.cluster = &cluster;
      row.names_platform = names_platform;
      row.findings.push_back(&finding);
    }
    for (auto& [key, row] : parts) rows.push_back(std::move(row));
  }
  for (auto& [is_known, row] : silent) {
    std::ranges::sort(row.findings);
    rows.push_back(std::move(row));
  }
  return in_order(std::move(rows));
}

std::vector<Row> rows_of(const Report& report) {
  std::vector<Row> rows = rows_by_cluster(report);
  if (report.is_grouped_on_request) return rows;
  std::erase_if(rows, [](const Row& row) { return row.verdict <= Verdict::rounding; });
  const bool names_platform = has_several_platforms(report);
  for (Row& row : rows_by_culprit(report)) {
    row.names_platform = names_platform;
    rows.push_back(std::move(row));
  }
  std::map<std::pair<bool, Verdict>, Group> sections;
  for (const Finding& finding : report.findings) {
    const Verdict verdict = finding.judgement().verdict;
    if (verdict <= Verdict::rounding && !finding.is_repeat && finding.facts.culprits().empty())
      sections[{finding.facts.novelty == Novelty::known, verdict}].push_back(&finding);
  }
  for (const auto& [section, findings] : sections) {
    const Verdict verdict = section.second;
    for (Group& group : verdict == Verdict::rounding ? by_edit(findings) : by_cause(findings))
      rows.push_back({verdict, nullptr, std::move(group), names_platform});
  }
  return in_order(std::move(rows));
}

}  // namespace nearmiss
