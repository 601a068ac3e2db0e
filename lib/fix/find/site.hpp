#pragma once

#include <optional>
#include <vector>

#include "assertions/syntax.hpp"
#include "fix/find/test_body.hpp"
#include "source/trail.hpp"

namespace nearmiss::fix {

/// An assertion in the checkout that may have made a comparison, and how the test gets to it.
struct Site {
  source::LevelPtr level;
  std::optional<Call> call;
  Span operand;  ///< Without a call: the limit of an inequality, or the right side of `==`.
  Span in_test;  ///< The test's own statement.
  Span error;    ///< The other side of an inequality.

  Span anchor() const { return call ? call->brackets : operand; }
};

struct Sites {
  const Scope* test = nullptr;
  const Scope* type_of_self = nullptr;  ///< The class that the failing case ran in.
  std::vector<Site> assertions;
  /// The test's calls of helpers. Where one cannot be followed, its arguments may still tell.
  std::vector<Site> helper_calls;
  std::vector<Span> echoed;  ///< The statements that the log repeats.

  const std::vector<Site>& nearest() const {
    return assertions.empty() ? helper_calls : assertions;
  }
};

OrDeclined<Sites> find_sites(Project& project, const TestId& id, const Comparison& comparison,
                             const Syntax& syntax);

}  // namespace nearmiss::fix
