#include "summary/counts.hpp"

#include <array>

#include "support/lists.hpp"

namespace nearmiss {

size_t count_tests(std::span<const Finding* const> findings) {
  std::vector<uint64_t> tests;
  tests.reserve(findings.size());
  for (const Finding* finding : findings) tests.push_back(finding->facts.identity);
  sort_and_drop_repeats(tests);
  return tests.size();
}

std::vector<std::pair<std::string_view, uint64_t>> counts_of(const Report& report) {
  constexpr auto kVerdicts = EnumNames<Verdict>::kAll;
  std::array<uint64_t, kVerdicts.size()> failed{};
  uint64_t flaky = 0;
  for (const Finding& finding : report.findings)
    ++(finding.facts.failure->flaky ? flaky
                                    : failed.at(static_cast<size_t>(finding.judgement().verdict)));
  std::vector<std::pair<std::string_view, uint64_t>> counts{
      {"passed", report.passed}, {"failed", report.findings.size() - flaky}, {"flaky", flaky}};
  for (size_t i = 0; i < failed.size(); ++i) counts.emplace_back(kVerdicts.at(i), failed.at(i));
  counts.emplace_back("drifted", report.facts().drifted.size());
  counts.emplace_back("loosened", report.facts().loosened.size());
  return counts;
}

}  // namespace nearmiss
