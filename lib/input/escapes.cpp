#include "input/escapes.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace nearmiss {
namespace {

bool in_range(char c, char first, char last) {
  return c >= first && c <= last;
}

/// Removes what follows an ESC, by the shapes of ECMA-48.
void consume_sequence(std::string_view& text) {
  // Jenkins hides a serialised note in concealed text.
  if (consume(text, "[8mha:")) {
    text.remove_prefix(std::min(text.find('\x1B'), text.size()));
  } else if (consume(text, "[")) {
    consume_while(text, [](char c) { return in_range(c, ' ', '?'); });
    if (!text.empty() && in_range(text.front(), '@', '~')) text.remove_prefix(1);
  } else if (starts_with_any(text, {"]", "_", "P"})) {
    // A string, such as a hyperlink or Buildkite's time stamp, runs to BEL or to the next ESC.
    consume_while(text, [](char c) { return c != '\a' && c != '\x1B'; });
    consume(text, "\a");
  } else {
    consume_while(text, [](char c) { return in_range(c, ' ', '/'); });
    if (!text.empty() && in_range(text.front(), '0', '~')) text.remove_prefix(1);
  }
}

/// `^[` also starts a character class in an echoed regular expression, so more has to fit.
bool is_caret_escape(std::string_view text) {
  if (text.starts_with("^[(B")) return true;
  if (!consume(text, "^[[")) return false;
  consume_while(text, [](char c) { return in_range(c, '0', '?'); });
  return !text.empty() && is_letter(text.front());
}

}  // namespace

void strip_escapes(std::string_view line, std::string& clean) {
  clean.clear();
  size_t caret = line.find('^');
  for (const std::string_view whole = line;;) {
    const size_t at = whole.size() - line.size();
    if (caret < at) caret = whole.find('^', at);
    const std::string_view plain = line.substr(0, std::min(line.find('\x1B'), caret - at));
    clean += plain;
    line.remove_prefix(plain.size());
    if (line.empty()) return;
    if (line.front() == '^' && !is_caret_escape(line)) {
      clean += '^';
      line.remove_prefix(1);
      continue;
    }
    line.remove_prefix(line.front() == '^' ? 2 : 1);
    consume_sequence(line);
  }
}

}  // namespace nearmiss
