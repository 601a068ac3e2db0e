#pragma once

#include <vector>

#include "assertions/spelling.hpp"
#include "fix/site.hpp"
#include "model/report.hpp"

/// How one assertion's source changes, once it is decided that it should.
namespace nearmiss {

/// One failure's wish for an assertion.
struct Request {
  const Finding* finding;
  const Comparison* comparison;
  const Suggestion* suggestion;
};

/// The requests that one edit serves.
struct Change {
  Site site;
  std::vector<Request> requests;
};

/// The request that asks for most, with each knob raised to what any other asks for.
Suggestion widest_of(const std::vector<Request>& requests);

/// The edits to the site's file, or why there can be none.
Result<std::vector<TextEdit>> edits_for(const Change& change, const Rewrite& rewrite);

}  // namespace nearmiss
