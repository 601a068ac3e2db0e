#pragma once

#include <vector>

#include "evidence/joined_test.hpp"

namespace nearmiss {

struct FailedTest {
  const JoinedTest* entry = nullptr;
  bool is_flaky = false;
};

/// Tells each test what its wrapper knows: its suite, and that it crashed.
void place_in_wrappers(std::vector<JoinedTest>& entries);

/// Drops each wrapper's test whose failure a test inside it explains. A wrapper that failed in the
/// end never leaves only flaky tests behind.
void drop_explained_wrappers(std::vector<FailedTest>& failed);

}  // namespace nearmiss
