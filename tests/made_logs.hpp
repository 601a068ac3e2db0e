#pragma once

#include <string>
#include <string_view>
#include <vector>

/// Logs of one failure, with chosen figures.
namespace nearmiss {

/// torch's message for 1000 elements whose maxima are at different places.
std::string torch_failure(std::string_view test, double absolute, double relative,
                          int mismatched = 20, double rtol = 1e-6, double atol = 1e-6);

/// numpy's message as it lists every mismatch. It leaves the dtype to the test's name.
std::string numpy_failure(std::string_view test, const std::vector<double>& actual,
                          const std::vector<double>& expected, double rtol, double atol = 0);

std::string gtest_failure(double first, double second, double tolerance);

/// A failure of this runner with any message.
std::string gtest_message(std::string_view message);
std::string catch2_message(std::string_view expression, std::string_view expansion);
std::string cargo_message(std::string_view message, std::string_view test = "case");

std::string burn_failure(std::string_view test, std::string_view actual, std::string_view expected);

/// A whole number for a property test, both ends included.
int between(int least, int most);

}  // namespace nearmiss
