#include "fix/write/merge.hpp"

#include <algorithm>
#include <map>

#include "fix/write/diff.hpp"

namespace nearmiss::fix {
namespace {

using Items = std::span<const std::string_view>;

/// How many neighbours two places have in common, on both sides. The two ends count as items.
size_t agreement(Items a, size_t in_a, Items b, size_t in_b, size_t length) {
  constexpr size_t kFarthest = 200;
  const auto count = [&](size_t i, size_t j, size_t step) {
    size_t same = 0;
    for (; same < kFarthest && i < a.size() && j < b.size() && a[i] == b[j]; i += step, j += step)
      ++same;
    return same + (i >= a.size() && j >= b.size() ? 1 : 0);
  };
  return count(in_a - 1, in_b - 1, SIZE_MAX) + count(in_a + length, in_b + length, 1);
}

std::optional<size_t> best_place(Items from, size_t begin, size_t length, Items in) {
  std::optional<size_t> best;
  std::optional<size_t> most;
  for (size_t at = 0; at + length <= in.size(); ++at) {
    if (!std::ranges::equal(from.subspan(begin, length), in.subspan(at, length))) continue;
    const size_t own = agreement(from, begin, in, at, length);
    if (own >= most) best = own > most ? std::optional(at) : std::nullopt;
    most = std::max(most.value_or(0), own);
  }
  return best;
}

/// Lines that are only added or only removed are placed by their neighbour.
Block with_a_neighbour(Block block, size_t old_size) {
  if (block.old_begin < block.old_end && block.new_begin < block.new_end) return block;
  if (block.old_begin > 0) {
    --block.old_begin;
    --block.new_begin;
  } else if (block.old_end < old_size) {
    ++block.old_end;
    ++block.new_end;
  }
  return block;
}

}  // namespace

std::optional<size_t> find_again(Items old, size_t begin, size_t end, Items now) {
  const std::optional<size_t> place = best_place(old, begin, end - begin, now);
  return place && best_place(now, *place, end - begin, old) == begin ? place : std::nullopt;
}

Result<std::string, std::vector<size_t>> merged(const EditedFile& change, std::string_view text) {
  if (text == change.before || text == change.after) return change.after;
  const Lines before = lines_of(change.before);
  const Lines after = lines_of(change.after);
  const Lines now = lines_of(text);
  std::map<size_t, Block> placed;
  std::vector<size_t> lost;
  for (const Block& bare : blocks_of(before, after)) {
    const Block block = with_a_neighbour(bare, before.size());
    const auto as_before = find_again(before, block.old_begin, block.old_end, now);
    const bool is_made = (!as_before || bare.old_begin == bare.old_end) &&
                         find_again(after, block.new_begin, block.new_end, now);
    if (!is_made && !(as_before && placed.emplace(*as_before, block).second))
      lost.push_back(bare.old_begin + 1);
  }
  std::string result;
  size_t done = 0;
  const auto copy = [&](const Lines& lines, size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) result += lines[i];
  };
  for (const auto& [at, block] : placed) {
    if (at < done) lost.push_back(block.old_begin + 1);
    copy(now, done, at);
    copy(after, block.new_begin, block.new_end);
    done = at + block.old_end - block.old_begin;
  }
  copy(now, done, now.size());
  if (lost.empty()) return result;
  return lost;
}

}  // namespace nearmiss::fix
