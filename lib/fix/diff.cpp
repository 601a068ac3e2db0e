#include "fix/diff.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace nearmiss {
namespace {

constexpr size_t kContext = 3;

/// Each with its line feed, so that a last line without one can be told.
std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

std::string diff_line(char mark, std::string_view line) {
  return fmt::format("{}{}{}", mark, line,
                     line.ends_with('\n') ? "" : "\n\\ No newline at end of file\n");
}

std::string hunks_of(const EditedFile& file) {
  const std::vector<std::string_view> before = lines_of(file.before);
  const std::vector<std::string_view> after = lines_of(file.after);
  const size_t count = std::min(before.size(), after.size());
  std::string hunks;
  for (size_t changed = 0; changed < count; ++changed) {
    if (before[changed] == after[changed]) continue;
    const size_t first = changed - std::min(changed, kContext);
    for (size_t next = changed + 1; next < count && next - changed <= 2 * kContext + 1; ++next) {
      if (before[next] != after[next]) changed = next;
    }
    const size_t end = std::min(changed + kContext + 1, count);
    hunks += fmt::format("@@ -{0},{1} +{0},{1} @@\n", first + 1, end - first);
    for (size_t i = first; i < end; ++i) {
      hunks += before[i] == after[i] ? diff_line(' ', before[i])
                                     : diff_line('-', before[i]) + diff_line('+', after[i]);
    }
  }
  return hunks;
}

}  // namespace

std::string unified_diff(const std::vector<EditedFile>& files) {
  std::string diff;
  for (const EditedFile& file : files) {
    // A tab ends a name that has spaces in it.
    diff += fmt::format("--- a/{0}{1}\n+++ b/{0}{1}\n{2}", file.path,
                        contains(file.path, " ") ? "\t" : "", hunks_of(file));
  }
  return diff;
}

}  // namespace nearmiss
