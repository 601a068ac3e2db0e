// Several logs, JUnit files and reports, parted by form feeds. The first is the baseline.

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "analysed.hpp"
#include "evidence/merge.hpp"
#include "input/archive.hpp"
#include "pipeline/triage.hpp"
#include "report/markdown.hpp"
#include "report/text.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace nearmiss;
  constexpr size_t kMostFiles = 6;
  const auto files = split({reinterpret_cast<const char*>(data), size}, "\f");
  if (files.size() < 2 || files.size() > kMostFiles || std::ranges::any_of(files, is_archive))
    return -1;
  std::vector<Evidence> parts;
  for (size_t i = 1; i < files.size(); ++i)
    parts.push_back(evidence_in(files[i], {std::to_string(i) + ".log"}));
  const Report report = triage(merge(parts), built_in_families(), {}, evidence_in(files.front()));
  render_text(report);
  render_markdown(report);
  for (const Finding& finding : report.findings) {
    const bool is_advised_over_a_bug =
        finding.judgement().verdict == Verdict::suspect && finding.suggestion() != nullptr;
    if (is_advised_over_a_bug || finding.facts.repeats.failed > finding.facts.repeats.total)
      std::abort();
  }
  // `fix --rerun` judges the same evidence twice, and relies on getting the same failures.
  if (json_of(triage(*report.evidence, built_in_families(), {})) != json_of(report)) std::abort();
  return 0;
}
