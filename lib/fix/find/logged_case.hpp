#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "fix/request.hpp"

/// What a log says of a test's case.
namespace nearmiss::fix {

/// The element types among the parameters in a pytest id.
std::set<std::string> types_in_id(std::string_view parameters);

/// The ids of the same test's cases that passed.
std::vector<std::string_view> passed_cases(const EditRequest& request);

/// Empty if the log does not show it.
std::string_view logged_argument(const TestCase& logged, std::string_view name);

/// `TypeParam = float`, or the end of Catch2's `Norm - float`.
std::string_view logged_type(const TestCase& logged);

}  // namespace nearmiss::fix
