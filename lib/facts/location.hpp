#pragma once

#include <vector>

#include "assertions/syntax.hpp"
#include "model/facts.hpp"

namespace nearmiss {

/// The frame in the test's own body; failing that, the outermost. Null if there are none.
const Frame* own_frame(const std::vector<Frame>& frames);

/// The same for comparisons that one assertion in one test body made. A line alone would not do: it
/// can be a helper's, or a macro's call site.
std::string assertion_site(const FailureFacts& test, const Comparison& comparison);

/// The site with its op, family and dtype: one template can serve many ops, and each op and dtype
/// can have a tolerance of its own.
std::string assertion_key(const FailureFacts& test, const Comparison& comparison);

/// Marks the failures whose location cannot be their test's own line.
void mark_shared_locations(std::vector<FailureFacts>& tests);

/// Whether the test reaches the assertion through a function of the project's own.
bool asserts_through_helper(const FailureFacts& test, const Comparison& comparison,
                            const Syntax& syntax);

}  // namespace nearmiss
