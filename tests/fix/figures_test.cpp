#include "fix/write/figures.hpp"

#include <cmath>

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "fix/write/diff.hpp"

namespace nearmiss::fix {
namespace {

TEST(Figures, TheSimplestHasFewestDigits) {
  EXPECT_EQ(simplest_between(1.3e-6, 2e-6), 2e-6);
  EXPECT_EQ(simplest_between(12, 22.5), 20);
  EXPECT_EQ(simplest_between(6.1, 8.4), 7);
  EXPECT_EQ(simplest_between(6.1, 6.5), 6.1);
}

RC_GTEST_PROP(Figures, TheSimplestIsWithinItsBounds, ()) {
  const double least = std::pow(10.0, *rc::gen::inRange(-20'000, 5000) / 1000.0);
  const double most = least * (1.01 + *rc::gen::inRange(0, 1500) / 1000.0);
  const double figure = simplest_between(least, most);
  RC_ASSERT(figure >= least * 0.9999);
  RC_ASSERT(figure <= most * 1.0001);
}

/// The text that a diff of one file makes of the old one.
std::string patched(const std::string& before, std::string_view diff) {
  const std::vector<std::string_view> old = split(before, "\n");
  std::string text;
  size_t copied = 0;
  const auto copy_to = [&](size_t end) {
    while (copied < end) text.append(old.at(copied++)) += '\n';
  };
  for (const std::string_view line : split(after(diff, "+++ b/f\n"), "\n")) {
    if (line.starts_with("@@")) copy_to(*parse_count(nearmiss::before(line.substr(4), ",")) - 1);
    if (starts_with_any(line, {" ", "-"})) RC_ASSERT(old.at(copied++) == line.substr(1));
    if (starts_with_any(line, {" ", "+"})) text.append(line.substr(1)) += '\n';
  }
  copy_to(old.size() - 1);
  return text;
}

RC_GTEST_PROP(Diff, LeadsFromTheOldTextToTheNew, ()) {
  std::string before = "first\n";
  std::string after = before;
  for (int count = *rc::gen::inRange(0, 200); count > 0; --count) {
    const std::string line = *rc::gen::element<std::string>("\n", ")\n", "alpha\n", "gamma\n");
    const int fate = *rc::gen::inRange(0, 12);
    if (fate != 1) before += line;
    if (fate != 2) after += line;
  }
  RC_ASSERT(patched(before, unified_diff({{"f", before, after}})) == after);
}

}  // namespace
}  // namespace nearmiss::fix
