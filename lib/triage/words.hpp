#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/evidence.hpp"

namespace nearmiss {

/// The lower-case words of a name in any style. Digits stay with the word before them:
/// "TestPool2DFp16Op" is test, pool2d, fp16, op.
std::vector<std::string> words_of(std::string_view name);

/// Whether `phrase`'s words stand together in `words`.
bool has_phrase(const std::vector<std::string>& words, std::string_view phrase);

/// The parts of a test's id, whichever runner spelled it.
struct TestName {
  std::string_view file;
  std::vector<std::string_view> scopes;  ///< Modules, classes and suites, outermost first.
  std::string_view function;
  std::string_view parameters;

  /// The last scope that says more than "tests"; empty if there is none.
  std::string_view innermost_scope() const;
};

TestName parse_test_name(const Failure& failure);

/// What the tests that are generated from one body have in common.
std::string test_body(const Failure& failure);

}  // namespace nearmiss
