#include "fix/write/diff.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace nearmiss::fix {
namespace {

constexpr size_t kContext = 3;

std::string diff_line(char mark, std::string_view line) {
  return fmt::format("{}{}{}", mark, line,
                     line.ends_with('\n') ? "" : "\n\\ No newline at end of file\n");
}

/// Ends the block at the nearest lines that agree again. Edits are local, so the search is short.
Block block_at(const Lines& before, const Lines& after, size_t i, size_t j) {
  constexpr size_t kFarthest = 64;
  const auto agree = [&](size_t a, size_t b) {
    if (a >= before.size() || b >= after.size()) return a == before.size() && b == after.size();
    // A blank line or a lone bracket agrees by chance, unless the next line does too.
    constexpr size_t kTelling = 4;
    return before[a] == after[b] && (trim(before[a]).size() >= kTelling || a + 1 == before.size() ||
                                     (b + 1 < after.size() && before[a + 1] == after[b + 1]));
  };
  for (size_t distance = 1; distance <= kFarthest; ++distance) {
    for (size_t gone = 0; gone <= distance; ++gone) {
      if (agree(i + gone, j + distance - gone)) return {i, j, i + gone, j + distance - gone};
    }
  }
  return {i, j, std::min(i + kFarthest / 2, before.size()),
          std::min(j + kFarthest / 2, after.size())};
}

std::string hunks_of(const EditedFile& file) {
  const Lines before = lines_of(file.before);
  const Lines after = lines_of(file.after);
  const std::vector<Block> blocks = blocks_of(before, after);
  std::string hunks;
  for (auto block = blocks.begin(); block != blocks.end();) {
    const size_t lead = std::min(block->old_begin, kContext);
    const size_t old_begin = block->old_begin - lead;
    const size_t new_begin = block->new_begin - lead;
    std::string body;
    const auto add = [&](char mark, const Lines& lines, size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) body += diff_line(mark, lines[i]);
    };
    Block last{old_begin, new_begin};
    for (; block != blocks.end() && block->old_begin - last.old_end <= 2 * kContext;
         last = *block++) {
      add(' ', before, last.old_end, block->old_begin);
      add('-', before, block->old_begin, block->old_end);
      add('+', after, block->new_begin, block->new_end);
    }
    const size_t trail = std::min(before.size() - last.old_end, kContext);
    add(' ', before, last.old_end, last.old_end + trail);
    hunks += fmt::format("@@ -{},{} +{},{} @@\n{}", old_begin + 1, last.old_end + trail - old_begin,
                         new_begin + 1, last.new_end + trail - new_begin, body);
  }
  return hunks;
}

}  // namespace

Lines lines_of(std::string_view text) {
  Lines lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

std::vector<Block> blocks_of(const Lines& before, const Lines& after) {
  std::vector<Block> blocks;
  for (size_t i = 0, j = 0; i < before.size() || j < after.size();) {
    const bool is_same = i < before.size() && j < after.size() && before[i] == after[j];
    if (!is_same) blocks.push_back(block_at(before, after, i, j));
    i = is_same ? i + 1 : blocks.back().old_end;
    j = is_same ? j + 1 : blocks.back().new_end;
  }
  return blocks;
}

std::string unified_diff(const std::vector<EditedFile>& files) {
  std::string diff;
  for (const EditedFile& file : files) {
    // A tab ends a name that has spaces in it.
    diff += fmt::format("--- a/{0}{1}\n+++ b/{0}{1}\n{2}", file.path,
                        contains(file.path, " ") ? "\t" : "", hunks_of(file));
  }
  return diff;
}

}  // namespace nearmiss::fix
