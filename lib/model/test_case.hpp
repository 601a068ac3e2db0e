#pragma once

#include <string>
#include <vector>

#include "model/test_id.hpp"

namespace nearmiss {

/// A value that the test was called with, as pytest prints it.
struct Argument {
  std::string name;
  std::string value;

  bool operator==(const Argument&) const = default;
};

/// One case of a test, whether it failed or passed.
struct TestCase {
  std::string test;  ///< Its whole id, as printed.
  TestId id;
  std::string parameters;  ///< Text that the runner prints beside the name, such as TypeParam.
  std::vector<Argument> arguments;
};

}  // namespace nearmiss
