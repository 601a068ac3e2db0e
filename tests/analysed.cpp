#include "analysed.hpp"

#include <cstdlib>
#include <stdexcept>

#include <fmt/format.h>

#include "evidence/merge.hpp"
#include "pipeline/triage.hpp"
#include "report/json.hpp"
#include "report/wording.hpp"
#include "support/limits.hpp"

namespace nearmiss {

const Families& built_in_families() {
  static const Families kFamilies;
  return kFamilies;
}

std::string fixture(std::string_view path) {
  const char* folder = std::getenv("NEARMISS_TESTDATA");
  auto file = FileSource::open(fmt::format("{}/{}", folder == nullptr ? "testdata" : folder, path));
  if (!file) throw std::runtime_error(fmt::format("{}: {}", path, file.error().message));
  return *read_all(**file, limits::kMiB, "a fixture");
}

Evidence evidence_in(std::string_view log, const Input& input, const Families& families) {
  MemorySource source(log);
  return read_source(input, source, families);
}

Report analysed(std::string_view log, const std::string& platform, const Policy& policy) {
  return triage(evidence_in(log, {"ci.log", platform}), built_in_families(), policy);
}

Report analysed_on_a_new_platform(std::string_view log) {
  Evidence evidence = evidence_in(log);
  for (Run& run : evidence.runs) run.only_platform_changed = true;
  return triage(std::move(evidence), built_in_families(), {});
}

Report analysed_against(std::string_view baseline, std::string_view log) {
  return triage(evidence_in(log), built_in_families(), {}, evidence_in(baseline));
}

Report analysed_together(const std::vector<std::pair<std::string, std::string>>& logs) {
  std::vector<Evidence> parts;
  parts.reserve(logs.size());
  for (const auto& [log, platform] : logs) parts.push_back(evidence_in(log, {"ci.log", platform}));
  return triage(merge(std::move(parts)), built_in_families(), {});
}

const Finding& finding_named(const Report& report, std::string_view part) {
  std::vector<const Finding*> found;
  for (const Finding& finding : report.findings) {
    if (contains(finding.facts.failure->test, part)) found.push_back(&finding);
  }
  if (found.size() == 1) return *found.front();
  throw std::runtime_error(fmt::format("{} tests match '{}' among: {}", found.size(), part,
                                       join(tests_in(report), "; ")));
}

std::vector<std::string> tests_in(const Report& report) {
  std::vector<std::string> tests;
  tests.reserve(report.findings.size());
  for (const Finding& finding : report.findings) {
    tests.push_back(name_of_test(finding) + (finding.facts.failure->flaky ? " (flaky)" : ""));
  }
  return tests;
}

std::string ruling_of(const Finding& finding) {
  std::string text = std::string(name_of(finding.judgement().verdict)) + ":";
  for (const Reason& reason : finding.judgement().reasons)
    text.append(" ").append(name_of(reason.rule));
  return text;
}

std::string pytest_failure(std::string_view test, std::string_view message,
                           std::string_view source) {
  return fmt::format(
      "==== FAILURES ====\n____ {0} ____\nt.py:7: in {1}\n    {2}\nE   {3}\n"
      "==== short test summary info ====\nFAILED t.py::{0}\n==== 1 failed in 0.10s ====\n",
      test, before(test, "["), source, replace_all(message, "\n", "\nE   "));
}

std::string json_of(const Report& report) {
  std::string json;
  write_json(report, [&](std::string_view piece) { json += piece; });
  return json;
}

}  // namespace nearmiss
