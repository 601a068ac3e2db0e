#include "input/line_numbers.hpp"

#include <algorithm>
#include <utility>

#include "support/text.hpp"
#include "support/unicode.hpp"

namespace nearmiss {
namespace {

std::string_view from_the_number(const RawLine& raw) {
  std::string_view text = raw.view();
  consume(text, kByteOrderMark);
  return trim_left(text);
}

uint64_t consume_line_number(std::string_view& text) {
  constexpr size_t kMostDigits = 8;
  const std::string_view digits = consume_while(text, is_digit);
  return digits.size() > kMostDigits ? 0 : parse_count(digits).value_or(0);
}

/// The text itself may start with a digit, so the number that is due goes first.
uint64_t consume_line_number(std::string_view& text, uint64_t due) {
  return due > 0 && consume(text, std::to_string(due)) ? due : consume_line_number(text);
}

/// What a log's first lines show.
struct FirstLines {
  size_t lines = 0;
  size_t in_turn = 0;       ///< Lines whose number is the one that was due.
  size_t alone = 0;         ///< Of those, the ones with no text.
  size_t other_counts = 0;  ///< Seconds, shares and a list's items go up too.
  uint64_t first = 0;
  uint64_t due = 0;
  std::optional<std::string_view> shared_gap;

  void add(uint64_t number, std::string_view rest) {
    const bool is_alone = trim(rest).empty();
    if (number != due) {
      // Among numbers on their own lines, one in front of text is the log's.
      if (in_turn == 0 || is_alone != shared_gap.has_value()) due = number + 1;
      return;
    }
    ++due;
    if (in_turn++ == 0) first = number - 1;
    if (is_alone) ++alone;
    if (starts_with_any(rest, {"s ", "/", ". ", ") "})) ++other_counts;
    const auto gap = consume_while(rest, [](char c) { return contains(" \t:|", {&c, 1}); });
    if (rest.empty()) return;
    shared_gap =
        std::string_view{gap.begin(), std::ranges::mismatch(gap, shared_gap.value_or(gap)).in1};
  }
};

FirstLines census_of(const LineBlock& block) {
  constexpr size_t kSurveyed = 40;
  FirstLines first_lines;
  for (const RawLine& raw : block.raw_lines) {
    std::string_view rest = from_the_number(raw);
    if (rest.empty() || rest.starts_with("```")) continue;
    if (++first_lines.lines > kSurveyed) break;
    if (!is_digit(rest.front())) continue;
    const uint64_t number = consume_line_number(rest, first_lines.due);
    // A table's rows and a backtrace's frames count from 0.
    if (number == 0 && first_lines.in_turn == 0) break;
    first_lines.add(number, rest);
  }
  return first_lines;
}

}  // namespace

void LineNumbers::survey(const LineBlock& block) {
  const FirstLines first_lines = census_of(block);
  if (first_lines.in_turn < 2 || first_lines.other_counts * 2 > first_lines.in_turn) return;
  const size_t numbered = first_lines.in_turn + 1;
  const bool have_own_lines =
      first_lines.alone == first_lines.in_turn && numbered * 3 > first_lines.lines;
  if (!have_own_lines && numbered * 4 < first_lines.lines * 3) return;
  next_ = first_lines.first;
  if (!have_own_lines) separator_ = first_lines.shared_gap.value_or("");
}

void LineNumbers::remove(LineBlock& block) {
  if (!std::exchange(has_surveyed_, true)) survey(block);
  if (next_ == 0) return;
  for (RawLine raw : std::exchange(block.raw_lines, {})) {
    std::string_view rest = from_the_number(raw);
    const uint64_t number = consume_line_number(rest, separator_ == "" ? next_ : 0);
    const bool is_set_off =
        trim(rest) == trim(separator_.value_or("")) || (separator_ && consume(rest, *separator_));
    // Numbers may skip, as over a folded group; one that stands alone may be the log's own.
    if (is_set_off && number > 0 && (separator_ || number >= next_)) {
      next_ = number + 1;
      if (!separator_) continue;
      raw.text = raw.text.last(trim(rest) == trim(*separator_) ? 0 : rest.size());
    }
    block.raw_lines.push_back(raw);
  }
}

}  // namespace nearmiss
