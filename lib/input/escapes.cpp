#include "input/escapes.hpp"

#include <algorithm>
#include <cstring>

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

std::string_view strip_escapes(std::span<char> text) {
  const std::string_view whole(text.data(), text.size());
  size_t kept = 0;
  size_t caret = whole.find('^');
  for (std::string_view rest = whole; !rest.empty();) {
    const size_t at = whole.size() - rest.size();
    while (caret != kNotFound && (caret < at || !is_caret_escape(whole.substr(caret))))
      caret = whole.find('^', std::max(at, caret + 1));
    if (rest.front() != '\x1B') {
      const std::string_view plain = before(rest.substr(0, caret - at), "\x1B");
      if (kept != at) std::memmove(&text[kept], plain.data(), plain.size());
      kept += plain.size();
      rest.remove_prefix(plain.size());
    }
    if (consume(rest, "\x1B") || consume(rest, "^[")) consume_sequence(rest);
  }
  return whole.substr(0, kept);
}

}  // namespace nearmiss
