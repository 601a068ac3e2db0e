#include "mistyped_flag.hpp"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "support/lists.hpp"
#include "support/text.hpp"

namespace nearmiss {
namespace {

/// The letters to add, drop or change. The start of a longer flag is nearly that flag.
size_t slips_between(std::string_view typed, std::string_view flag) {
  constexpr size_t kShortestStart = 5;
  if (typed.size() >= kShortestStart && flag.starts_with(typed)) return 1;
  std::vector<size_t> slips(flag.size() + 1);
  std::iota(slips.begin(), slips.end(), size_t{0});
  for (const char letter : typed) {
    size_t diagonal = slips[0]++;
    for (size_t i = 1; i < slips.size(); ++i) {
      const size_t changed = diagonal + (letter == flag[i - 1] ? 0 : 1);
      diagonal = std::exchange(slips[i], std::min({changed, slips[i] + 1, slips[i - 1] + 1}));
    }
  }
  return slips.back();
}

}  // namespace

std::string describe_unknown_flag(const Manual& manual, std::string_view command,
                                  std::string_view flag) {
  flag = before(flag, "=");
  std::vector<std::string> owners;
  std::string_view nearest;
  size_t fewest = flag.size() / 3 + 1;
  for (const ManualCommand& section : manual.commands) {
    for (const ManualOption& option : section.options) {
      if (has_item(option.names, flag)) owners.push_back(section.name);
      const std::string& name = option.names.back();
      if (section.name != command || !option.is_named()) continue;
      if (const size_t slips = slips_between(flag, name); slips < fewest) {
        fewest = slips;
        nearest = name;
      }
    }
  }
  const std::string lack = fmt::format("{} has no flag {}", command, flag);
  if (!owners.empty()) return fmt::format("{}; it belongs to {}", lack, join(owners, " and "));
  return nearest.empty() ? lack : fmt::format("{}; did you mean {}?", lack, nearest);
}

}  // namespace nearmiss
