#pragma once

#include <vector>

#include "fix/declined.hpp"
#include "fix/project.hpp"
#include "model/comparison.hpp"
#include "model/test_id.hpp"

namespace nearmiss::fix {

/// A frame of the log, found in the checkout.
struct FoundFrame {
  const Scope* function = nullptr;
  Span statement;          ///< Empty where the log names the function and no line in it.
  bool is_echoed = false;  ///< The log repeats the statement, and it is still the same.
};

/// The test's function, then those of the helpers that the log shows.
OrDeclined<std::vector<FoundFrame>> find_frames(Project& project, const TestId& id,
                                                const Comparison& comparison, Language language);

/// Whether a runner would take the function for a test.
bool is_test(const Scope& function);

/// `TestGamma.test_poles`.
std::string title_of(const Scope& function);

}  // namespace nearmiss::fix
