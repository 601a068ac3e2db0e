#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "change/hunks.hpp"
#include "change/repository.hpp"
#include "explain/state_runner.hpp"

namespace nearmiss::explain {

/// A state of the checkout, and what to call it while it runs.
struct NamedState {
  change::Snapshot files;
  std::string title;
};

/// A checkout, its scratch copy, and all that has changed since the base.
struct ChangeUnderTest {
  const change::Repository& repository;
  change::ScratchCopy& copy;
  std::string base;
  const change::Change& change;
};

struct SearchResult {
  Blame blame = Blame::not_found;
  std::vector<Culprit> culprits;
  /// For a test that the base lacks: the change without its culprits, if it passes there.
  std::shared_ptr<const change::Snapshot> where_it_passes;
};

/// For each test, the lines that break it. Over many commits, the commit is found first.
Result<std::vector<SearchResult>> find_culprits(const ChangeUnderTest& subject,
                                                std::span<const SoughtTest> tests,
                                                const StateRunner<NamedState>& experiments);

}  // namespace nearmiss::explain
