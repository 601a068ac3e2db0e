#include "report/terminal.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include "report/safe_text.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace nearmiss {
namespace {

std::string cleaned(std::string_view text) {
  return replace_all(printable(one_line(text)), "##[", "## [");
}

/// Where to break a long name: before its parameters, else after a module or a folder.
size_t last_joint_in(std::string_view name) {
  const size_t bracket = name.find('[');
  if (bracket != kNotFound) return bracket;
  const size_t colons = name.rfind("::");
  return std::max(colons == kNotFound ? 0 : colons + 2, name.rfind('/') + 1);
}

/// The last space up to `end` that parts no figure from its name or its unit.
size_t last_space_in(std::string_view text, size_t end) {
  size_t space = text.rfind(' ', end);
  while (space != kNotFound && space > 0 &&
         (is_one_of(after_last(text.substr(0, space), " "), {"abs", "rel", "atol", "rtol"}) ||
          (is_digit(text[space - 1]) &&
           starts_with_any(text.substr(space), {" ULP", " times", " test"}))))
    space = text.rfind(' ', space - 1);
  return space;
}

/// The end of a place says most.
std::string without_its_start(std::string_view text, size_t width) {
  if (display_width(text) <= width) return std::string(text);
  while (!text.empty() && display_width(text) >= width)
    text.remove_prefix(std::max<size_t>(fit_width(text, 2).size(), 1));
  return std::string(kCutMark).append(text);
}

}  // namespace

void TerminalLines::add(size_t indent, std::string_view line, std::string_view style) {
  const std::string safe = without_commands(line);
  text_.append(indent, ' ')
      .append(has_colour_ && !style.empty() ? fmt::format("\x1B[{}m{}\x1B[0m", style, safe)
                                            : safe) += '\n';
}

void TerminalLines::quote(size_t indent, std::string_view lines, std::string_view style) {
  // Making a line safe can add a column or two.
  const size_t width = kWidth - indent - 2;
  const std::string clean = replace_all(printable(lines), "##[", "## [");
  for (const std::string_view line : split(clean, "\n")) {
    const std::string_view shown = fit_width(line, width);
    add(indent, std::string(shown).append(shown.size() < line.size() ? kCutMark : ""), style);
  }
}

void TerminalLines::write(size_t indent, std::string_view text, std::string_view style,
                          size_t hanging) {
  const std::string clean = cleaned(text);
  for (std::string_view rest = clean; !rest.empty(); indent += std::exchange(hanging, 0)) {
    std::string_view line =
        fit_width(rest, kWidth - indent - (contains(rest.substr(0, 8), "::") ? 1 : 0));
    const size_t space = last_space_in(rest, line.size());
    const size_t joint =
        space != kNotFound && space > line.size() / 3 ? space : last_joint_in(line);
    if (line.size() < rest.size() && joint > line.size() / 3) line = line.substr(0, joint);
    rest = trim_left(rest.substr(line.size()));
    add(indent, line, style);
  }
}

void TerminalLines::write_table(std::vector<std::vector<std::string>> rows) {
  constexpr size_t kGap = 2;
  constexpr size_t kLongestCell = 200;
  constexpr size_t kLeastFirst = 16;
  std::vector<size_t> widths(rows.front().size());
  for (size_t row = 0; row < rows.size(); ++row) {
    for (size_t i = 0; i < widths.size(); ++i) {
      std::string& cell = rows[row][i];
      cell = cleaned(cell.substr(cell.size() - std::min(cell.size(), kLongestCell)));
      // A column with nothing but its head is left out.
      if (row > 0 && !cell.empty())
        widths[i] = std::max({widths[i], display_width(cell), display_width(rows.front()[i])});
    }
  }
  const auto with_gap = [&](size_t sum, size_t width) {
    return width == 0 ? sum : sum + width + kGap;
  };
  const size_t taken = std::accumulate(widths.begin() + 1, widths.end(), kGap + 1, with_gap);
  widths.front() =
      std::min(widths.front(), std::max(kWidth - std::min(taken, kWidth), kLeastFirst));
  for (const std::vector<std::string>& row : rows) {
    std::string line;
    for (size_t i = 0; i < widths.size(); ++i) {
      const std::string cell = widths[i] == 0 ? "" : without_its_start(row[i], widths[i]);
      if (widths[i] > 0) line.append(cell).append(widths[i] + kGap - display_width(cell), ' ');
    }
    add(kGap, fit_width(trim_right(line), kWidth - kGap - 1), &row == &rows.front() ? kDim : "");
  }
}

size_t TerminalLines::count() const {
  return static_cast<size_t>(std::ranges::count(text_, '\n'));
}

}  // namespace nearmiss
