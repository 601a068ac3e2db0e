#include "report/safe_text.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace nearmiss {

std::string without_commands(std::string_view text) {
  std::string safe;
  for (const std::string_view line : split(text, "\n")) {
    // The runner skips any Unicode space before a command, so no non-ASCII lead is trusted.
    const size_t start = std::min(
        line.size(),
        static_cast<size_t>(std::ranges::find_if(line, [](char c) { return c > ' ' && c <= '~'; }) -
                            line.begin()));
    const bool is_command = line.substr(start).starts_with("::");
    safe.append(line.substr(0, start))
        .append(is_command ? ": " : "")
        .append(line.substr(start + (is_command ? 1 : 0))) += '\n';
  }
  safe.pop_back();
  return replace_all(safe, "##[", "## [");
}

}  // namespace nearmiss
