#include "made_logs.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <rapidcheck.h>

#include "analysed.hpp"

namespace nearmiss {

std::string torch_failure(std::string_view test, double absolute, double relative, int mismatched,
                          double rtol, double atol) {
  return pytest_failure(
      test,
      fmt::format(
          "AssertionError: Tensor-likes are not close!\nMismatched elements: {} / 1000 (2.0%)\n"
          "Greatest absolute difference: {:#} at index (1,) (up to {} allowed)\n"
          "Greatest relative difference: {:#} at index (2,) (up to {} allowed)",
          mismatched, absolute, atol, relative, rtol),
      "torch.testing.assert_close(out, ref)");
}

std::string gtest_message(std::string_view message) {
  return fmt::format("[ RUN      ] S.Case\nk.cc:4: Failure\n{}\n[  FAILED  ] S.Case (0 ms)\n",
                     message);
}

std::string catch2_message(std::string_view expression, std::string_view expansion) {
  return fmt::format(
      "{0}\ncase\n{0}\nk.cc:3\n{1}\n\nk.cc:4: FAILED:\n  {2}\nwith expansion:\n  {3}\n\n",
      std::string(79, '-'), std::string(79, '.'), expression, expansion);
}

std::string cargo_message(std::string_view message, std::string_view test) {
  return fmt::format(
      "running 1 test\ntest {0} ... FAILED\n\nfailures:\n\n---- {0} stdout ----\n"
      "thread '{0}' panicked at src/lib.rs:4:5:\n{1}\n\nfailures:\n    {0}\n",
      test, message);
}

std::string burn_failure(std::string_view test, std::string_view actual,
                         std::string_view expected) {
  return fmt::format(
      "thread '{}' panicked at a.rs:1:1:\nTensors are not approx eq:\n  => Position 0: {} != {} | "
      "difference 0 > tolerance 0.001\n",
      test, actual, expected);
}

std::string numpy_failure(std::string_view test, const std::vector<double>& actual,
                          const std::vector<double>& expected, double rtol, double atol) {
  std::string rows;
  size_t mismatched = 0;
  double absolute = 0;
  double relative = 0;
  for (size_t i = 0; i < actual.size(); ++i) {
    const double gap = std::abs(actual[i] - expected[i]);
    if (gap <= atol + rtol * std::abs(expected[i])) continue;
    ++mismatched;
    absolute = std::max(absolute, gap);
    relative = std::max(relative, gap / std::abs(expected[i]));
    rows += fmt::format(" [{}]: {:#} (ACTUAL), {:#} (DESIRED)\n", i, actual[i], expected[i]);
  }
  return pytest_failure(test,
                        fmt::format("AssertionError:\nNot equal to tolerance rtol={}, "
                                    "atol={}\nMismatched elements: {} / {}\n{}"
                                    "Max absolute difference among violations: {:.8e}\nMax "
                                    "relative difference among violations: {:.8e}\n"
                                    " ACTUAL: [{:#}]\n DESIRED: [{:#}]",
                                    rtol, atol, mismatched, actual.size(), rows, absolute, relative,
                                    fmt::join(actual, ", "), fmt::join(expected, ", ")),
                        "assert_allclose(out, ref)");
}

std::string gtest_failure(double first, double second, double tolerance) {
  return fmt::format(
      "[ RUN      ] Suite.Case\na.cc:7: Failure\nThe difference between a and b is {0:.17g}, which "
      "exceeds {1}, where\n"
      "a evaluates to {2:.17g},\nb evaluates to {3:.17g}, and\n{1} evaluates to {1:.17g}.\n[  "
      "FAILED  ] Suite.Case (0 ms)\n",
      std::abs(first - second), tolerance, first, second);
}

int between(int least, int most) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(least, most + 1));
}

}  // namespace nearmiss
