#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "support/text.hpp"

namespace nearmiss {

/// The parts of a test's printed id, whichever runner spelled it.
struct TestId {
  std::string file;
  std::vector<std::string> scopes;  ///< Modules, classes and suites, outermost first.
  std::string function;
  std::string parameters;
  bool is_module_path = false;  ///< As in Rust, where one module holds the tests of one subject.

  /// The last scope that says more than "tests"; empty if there is none.
  std::string_view innermost_scope() const {
    const auto scope = std::find_if(scopes.rbegin(), scopes.rend(), [](std::string_view name) {
      return !is_one_of(name, {"tests", "test"});
    });
    return scope == scopes.rend() ? std::string_view{} : *scope;
  }

  bool operator==(const TestId&) const = default;
};

/// A test's name without its case: `test_mean[f32]`, or GoogleTest's `Sizes/Mean.Works/2`.
inline std::string_view without_its_case(std::string_view test) {
  const size_t end = test.find_last_not_of("0123456789");
  if (end != std::string_view::npos && test[end] == '/') test = test.substr(0, end);
  return test.substr(0, test.find('['));
}

}  // namespace nearmiss
