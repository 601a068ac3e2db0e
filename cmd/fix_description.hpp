#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "fix/edit.hpp"
#include "model/report.hpp"

/// What `fix` says of its edits as a whole, and of the tests that it leaves red.
namespace nearmiss {

/// The cases of one test function that get no advice.
struct RedFunction {
  std::string_view test;  ///< The case that tells why.
  size_t cases = 0;
  std::string reason;  ///< A sentence, or the failure's own message between backticks.
};

struct RedGroup {
  std::string_view why;  ///< "left red as a likely bug"
  size_t tests = 0;
  std::vector<RedFunction> functions;
};

std::vector<RedGroup> what_stays_red(const Report& report);

/// The description of a pull request, in Markdown.
std::string describe_pull_request(const Report& report, const std::vector<fix::Edit>& edits,
                                  const std::vector<fix::DeclinedEdit>& declined_edits);

}  // namespace nearmiss
