#include "facts/repeats.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace nearmiss {
namespace {

/// Sums and products of random inputs stay within this. A solver's error follows the condition
/// number, and does not.
constexpr double kHeavyTail = 5;

std::vector<double> errors_of(std::span<FailureFacts* const> failures, bool absolute) {
  std::vector<double> errors;
  for (const FailureFacts* test : failures) {
    if (std::isnormal(error_of(*test, absolute))) errors.push_back(error_of(*test, absolute));
  }
  return errors;
}

struct Spread {
  std::optional<double> factor;
  size_t measured = 0;
};

Spread spread_of(std::span<FailureFacts* const> failures) {
  std::vector<double> errors = errors_of(failures, true);
  if (errors.size() < 2) errors = errors_of(failures, false);
  if (errors.size() < 2) return {};
  const auto [least, most] = std::ranges::minmax(errors);
  return {most / least, errors.size()};
}

/// Two assertions of a test can have errors of any two sizes, so each is held against itself.
bool has_heavy_tail(std::span<FailureFacts* const> failures) {
  std::map<uint64_t, std::vector<FailureFacts*>> by_line;
  for (FailureFacts* test : failures)
    by_line[test->location == nullptr ? 0 : test->location->line].push_back(test);
  return std::ranges::any_of(
      by_line, [](const auto& line) { return spread_of(line.second).factor > kHeavyTail; });
}

}  // namespace

double error_of(const FailureFacts& test, bool absolute) {
  return (absolute ? test.observed.max_abs : test.observed.max_rel).value_or(0);
}

Repeats repeats_of(std::span<FailureFacts* const> failures, uint64_t passed, uint64_t silent) {
  const Spread spread = failures.size() > 1 ? spread_of(failures) : Spread{};
  Repeats repeats{failures.size(), failures.size() + passed, silent, spread.factor};
  const bool passes_at_times =
      passed > 0 ||
      std::ranges::any_of(failures, [](const FailureFacts* it) { return it->failure->flaky; });
  if (spread.factor > 1 || passes_at_times) {
    repeats.variation = has_heavy_tail(failures) ? Variation::heavy_tail : Variation::varies;
  } else if (spread.measured == failures.size() && silent == 0) {
    repeats.variation = Variation::deterministic;
  }
  return repeats;
}

}  // namespace nearmiss
