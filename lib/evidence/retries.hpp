#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>

#include "evidence/joined_test.hpp"

/// Whether a pass in the same job is the retry of a failure.
namespace nearmiss {

/// The latest pass of a test that had failed.
struct LaterPass {
  size_t order = 0;
  const Session* session = nullptr;
  AttemptSetup setup;
  bool after_retry = false;  ///< The runner itself calls the test flaky.
  std::string stream;
  uint64_t line = 0;
  size_t last_red_wrapper = 0;  ///< The order of the last failing totals of a wrapper before it.
};

/// By the test's hash.
using LaterPasses = std::unordered_map<uint64_t, LaterPass>;

/// Null if its runner retried every attempt that failed.
const Mention* last_failure_of(const JoinedTest& entry);

/// The pass that makes the test flaky: its own, or its wrapper's. Null if there is none.
const LaterPass* retry_of(const JoinedTest& entry, const Mention& last_failure,
                          const LaterPasses& passes);

}  // namespace nearmiss
