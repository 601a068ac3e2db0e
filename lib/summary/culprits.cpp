#include "summary/culprits.hpp"

#include <map>

#include "support/lists.hpp"

namespace nearmiss {

std::vector<Row> rows_by_culprit(const Report& report) {
  std::map<CulpritKey, std::map<Verdict, Row>> by_culprit;
  for (const Finding& finding : report.findings) {
    if (finding.is_repeat) continue;
    const Verdict verdict = finding.judgement().verdict;
    for (const Culprit& culprit : finding.facts.culprits()) {
      Row& row = by_culprit[culprit.key()][verdict];
      row.verdict = verdict;
      // The one that needs the fewest other hunks says most.
      if (row.culprit == nullptr || culprit.places.size() < row.culprit->places.size())
        row.culprit = &culprit;
      if (row.findings.empty() || row.findings.back() != &finding) row.findings.push_back(&finding);
    }
  }
  std::vector<Row> rows;
  for (auto& [key, by_verdict] : by_culprit) {
    const size_t gravest = rows.size();
    for (auto& [verdict, row] : by_verdict) {
      // Failures without figures join those with, unless the row would then say to loosen them.
      if (verdict > Verdict::rounding && rows.size() > gravest &&
          rows[gravest].verdict != Verdict::rounding) {
        move_to_end(rows[gravest].findings, row.findings);
      } else {
        rows.push_back(std::move(row));
      }
    }
  }
  return rows;
}

}  // namespace nearmiss
