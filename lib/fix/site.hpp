#pragma once

#include "assertions/spelling.hpp"
#include "model/report.hpp"
#include "source/checkout.hpp"
#include "source/test_function.hpp"

namespace nearmiss {

/// An assertion in the checkout. Its views point into the file's masked code.
struct Site {
  const SourceFile* file = nullptr;
  TestFunction function;
  Call call;
};

/// The one call in the test's own body that made this comparison, with the tolerance that the log
/// shows written as literals. An error says why there is none, in a clause.
Result<Site> find_site(Checkout& checkout, const Finding& finding, const Comparison& comparison,
                       const Syntax& syntax);

}  // namespace nearmiss
