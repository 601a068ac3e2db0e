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

}  // namespace

void LineNumbers::survey(const LineBlock& block) {
  constexpr size_t kSurveyed = 40;
  size_t lines = 0;
  size_t in_turn = 0;
  size_t alone = 0;
  size_t counts_else = 0;  // Seconds, shares and a list's items go up too.
  uint64_t first = 0;
  uint64_t due = 0;
  std::optional<std::string_view> shared;
  for (const RawLine& raw : block.raw_lines) {
    std::string_view rest = from_the_number(raw);
    if (rest.empty() || rest.starts_with("```")) continue;
    if (++lines > kSurveyed) break;
    if (!is_digit(rest.front())) continue;
    const uint64_t number = consume_line_number(rest, due);
    // A table's rows and a backtrace's frames count from 0.
    if (number == 0 && in_turn == 0) return;
    if (starts_with_any(rest, {"s ", "/", ". ", ") "})) ++counts_else;
    const bool is_due = number == due;
    if (is_due && in_turn++ == 0) first = number - 1;
    if (is_due || in_turn == 0 || !trim(rest).empty() == shared.has_value()) due = number + 1;
    if (is_due && trim(rest).empty()) ++alone;
    const std::string_view gap =
        consume_while(rest, [](char c) { return contains(" \t:|", {&c, 1}); });
    if (!is_due || rest.empty()) continue;
    shared = std::string_view(gap.begin(), std::ranges::mismatch(gap, shared.value_or(gap)).in1);
  }
  const bool have_own_lines = alone == in_turn && (in_turn + 1) * 3 > lines;
  if (in_turn < 2 || counts_else * 2 > in_turn) return;
  if (!have_own_lines && (in_turn + 1) * 4 < lines * 3) return;
  next_ = first;
  if (!have_own_lines) separator_ = shared.value_or("");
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
