#pragma once

#include <string_view>
#include <vector>

#include "assertions/syntax.hpp"

namespace nearmiss {

/// One definition of a test, as views into masked source.
struct TestFunction {
  std::string_view head;  ///< Its decorators and signature, or its TEST macro.
  std::string_view body;
};

/// Every definition of a function or a GoogleTest test with this name.
std::vector<TestFunction> find_test_functions(std::string_view code, std::string_view name,
                                              Language language);

/// Where the Python statement starts that holds this offset.
size_t start_of_statement(std::string_view code, size_t offset);

}  // namespace nearmiss
