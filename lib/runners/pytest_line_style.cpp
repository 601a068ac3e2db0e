#include "runners/pytest_line_style.hpp"

#include "runners/pytest_words.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

namespace nearmiss {

bool LineStyle::read(const Line& line, bool is_captured) {
  static const Pattern kLocated(R"(^(\S.*?\.pyx?:\d+): (.+)$)");
  if (read_unlocated(line.body)) return true;
  const Match located = contains(line.text, ".py") ? kLocated.find(line.text) : Match{};
  if (is_captured && !(located && first_line_.starts_with(located[2]))) return is_open();
  if (located && !line.text.starts_with("E ")) {
    const bool has_message = is_open() && first_line_.starts_with(before(located[2], " "));
    if (!has_message) open();
    out_.append(std::string(located[1]) + ":");
    if (!has_message) out_.append(located[2]);
    reset();
    return true;
  }
  if (is_error_line(line.body)) {
    if (!is_open()) {
      open();
      first_line_ = trim_left(line.body.substr(1));
    }
    out_.append(line.body);
    return true;
  }
  // Only the first line of the message has its mark.
  if (!is_open() || !line.text.starts_with("    ")) return false;
  out_.append("E" + std::string(line.text.substr(1)));
  return true;
}

/// A failure that no exception caused. Its last line is the start of its first.
bool LineStyle::read_unlocated(std::string_view body) {
  const bool counts_subtests = body.starts_with("contains ") && contains(body, " failed subtest");
  if (!counts_subtests && !body.starts_with("[XPASS(strict)]")) return false;
  if (first_line_.starts_with(body)) {
    reset();
    return true;
  }
  open();
  out_.append(body);
  first_line_ = body;
  return true;
}

}  // namespace nearmiss
