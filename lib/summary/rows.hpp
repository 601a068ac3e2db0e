#pragma once

#include <vector>

#include "model/report.hpp"

/// The report's findings, grouped and ordered as a person reads them.
namespace nearmiss {

/// Tests that get the same advice, or none.
struct Advice {
  const Assessment* assessment = nullptr;  ///< Null where there is no suggestion.
  const Frame* location = nullptr;
  std::vector<const Finding*> findings;

  const Suggestion& suggestion() const;
};

/// The findings of one cluster that have one verdict.
struct Row {
  Verdict verdict = Verdict::no_details;
  const Cluster* cluster = nullptr;
  std::vector<const Finding*> findings;  ///< Those that decided first, and then by their error.
  bool names_platform = false;           ///< The report has failures on several.

  const Finding& worst() const { return *findings.front(); }
};

/// The most important first. Failures with no message share one row.
std::vector<Row> rows_of(const Report& report);
std::vector<Advice> advice_of(const Row& row);

}  // namespace nearmiss
