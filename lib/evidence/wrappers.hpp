#pragma once

#include <vector>

#include "evidence/entry.hpp"

namespace nearmiss {

struct FailedTest {
  const Entry* entry = nullptr;
  bool is_flaky = false;
};

/// Tells each test what its wrapper knows: its suite, and that it crashed.
void place_in_wrappers(std::vector<Entry>& entries);

/// Drops each wrapper's test whose failure a test inside it explains. A wrapper that failed in the
/// end never leaves only flaky tests behind.
void drop_explained_wrappers(std::vector<FailedTest>& failed);

}  // namespace nearmiss
