#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "model/report.hpp"

namespace nearmiss {

/// A test counts once, however many runs and platforms it failed in.
size_t count_tests(std::span<const Finding* const> findings);

template <class Predicate>
size_t count_tests_if(const Report& report, const Predicate& holds) {
  std::vector<const Finding*> findings;
  for (const Finding& finding : report.findings) {
    if (holds(finding)) findings.push_back(&finding);
  }
  return count_tests(findings);
}

/// Over all runs: passed, failed and flaky tests, and then the failed ones by verdict, each with
/// its name.
std::vector<std::pair<std::string_view, uint64_t>> counts_of(const Report& report);

}  // namespace nearmiss
