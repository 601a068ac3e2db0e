#include "summary/platform_table.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "facts/twins.hpp"
#include "summary/causes.hpp"

namespace nearmiss {
namespace {

using RunsByPlatform = std::map<std::string_view, std::vector<const Run*>>;

RunsByPlatform runs_by_platform(const Report& report) {
  RunsByPlatform runs;
  for (const Run& run : report.evidence->runs) {
    const std::string& label = report.facts().conditions.at(&run).platform;
    if (!run.failures.empty() || (run.has_tests && !label.empty())) runs[label].push_back(&run);
  }
  return runs;
}

/// The first of these tests that one of the runs has passed.
std::optional<uint64_t> first_pass(const std::vector<uint64_t>& tests,
                                   const std::vector<const Run*>& runs) {
  for (const uint64_t test : tests) {
    const auto has_it = [&](const Run* run) {
      return std::ranges::binary_search(run->passes, test);
    };
    if (std::ranges::any_of(runs, has_it)) return test;
  }
  return std::nullopt;
}

std::vector<PlatformTable::Cell> cells_of(const Group& findings, const RunsByPlatform& platforms) {
  std::map<uint64_t, Group> tests;
  for (const Finding* finding : findings) tests[finding->facts.identity].push_back(finding);
  std::vector<PlatformTable::Cell> cells(platforms.size());
  // Failures in f16 and in bf16 can have one twin in f32.
  std::set<std::pair<std::string_view, uint64_t>> counted_twins;
  for (const auto& [identity, failures] : tests) {
    const FailureFacts& test = failures.front()->facts;
    const std::vector<uint64_t> twins = hashes_in_other_types(*test.failure);
    auto cell = cells.begin();
    for (const auto& [platform, runs] : platforms) {
      const auto failed = std::ranges::count(failures, platform, [](const Finding* it) {
        return std::string_view(it->facts.job_platform);
      });
      if (failed > 0) {
        cell->failed += static_cast<uint64_t>(failed);
      } else if (std::ranges::binary_search(test.passes_on(), platform)) {
        ++cell->passed;
      } else if (const std::optional<uint64_t> twin = first_pass(twins, runs)) {
        if (counted_twins.emplace(platform, *twin).second) ++cell->passed_in_another_type;
      }
      ++cell;
    }
  }
  return cells;
}

/// The failures of each subject, in the order of the table's lines.
std::vector<Group> by_subject(const Report& report) {
  std::map<std::string_view, Group> subjects;
  for (const Finding& finding : report.findings) {
    if (!finding.is_repeat) subjects[subject_of(finding)].push_back(&finding);
  }
  std::multimap<std::pair<bool, size_t>, Group, std::greater<>> ranked;
  for (const auto& [subject, findings] : subjects) {
    const bool has_a_bug = std::ranges::any_of(
        findings, [](const Finding* it) { return it->judgement().verdict == Verdict::suspect; });
    ranked.emplace(std::pair(has_a_bug, findings.size()), findings);
  }
  std::vector<Group> groups;
  groups.reserve(ranked.size());
  for (auto& [rank, findings] : ranked) groups.push_back(std::move(findings));
  return groups;
}

}  // namespace

PlatformTable platform_table_of(const Report& report) {
  if (report.facts().platforms.size() < 2 || report.findings.empty()) return {};
  const RunsByPlatform platforms = runs_by_platform(report);
  PlatformTable table;
  for (const auto& [platform, runs] : platforms) {
    table.platforms.push_back(platform);
    table.totals.emplace_back();
    for (const Run* run : runs) table.totals.back().passed += run->passed;
  }
  for (const Group& findings : by_subject(report)) {
    table.lines.push_back({subject_of(*findings.front()), cells_of(findings, platforms)});
    for (size_t i = 0; i < table.totals.size(); ++i)
      table.totals[i].failed += table.lines.back().cells[i].failed;
  }
  return table;
}

PlatformTable known_part_of(const PlatformTable& table) {
  PlatformTable known;
  for (const PlatformTable::Line& line : table.lines) known.lines.push_back({line.subject});
  for (size_t i = 0; i < table.platforms.size(); ++i) {
    const auto is_seen = [&](const PlatformTable::Line& line) { return line.cells[i].is_seen(); };
    if (std::ranges::none_of(table.lines, is_seen)) continue;
    known.platforms.push_back(table.platforms[i]);
    known.totals.push_back(table.totals[i]);
    for (size_t line = 0; line < known.lines.size(); ++line)
      known.lines[line].cells.push_back(table.lines[line].cells[i]);
  }
  return known.platforms.size() > 1 ? known : PlatformTable{};
}

std::string_view subject_of(const Finding& finding) {
  if (!finding.facts.op.empty()) return finding.facts.op;
  const std::string_view scope = finding.facts.failure->id.innermost_scope();
  return scope.empty() ? file_name(home_of(finding)) : scope;
}

std::string_view platform_of(const Finding& finding, const Report& report) {
  return report.facts().platforms.size() > 1 ? finding.facts.job_platform
                                             : finding.facts.platform.label;
}

}  // namespace nearmiss
