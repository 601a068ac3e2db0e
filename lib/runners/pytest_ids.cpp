#include "runners/pytest_ids.hpp"

#include "support/text.hpp"

namespace nearmiss {
namespace {

/// The end of the name that starts the text: its first space, or else the bracket that closes its
/// parameters, known by the `followers` that can come after a name.
size_t end_of_name(std::string_view text, Literals followers) {
  const size_t space = text.find(' ');
  const std::string_view word = text.substr(0, space);
  if (space == kNotFound || word.find('[') == kNotFound) return word.size();
  for (size_t at = text.find("] "); at != kNotFound; at = text.find("] ", at + 1)) {
    if (starts_with_any(trim_left(text.substr(at + 1)), followers)) return at + 1;
  }
  if (text.ends_with(']') && !text.ends_with("%]")) return text.size();
  const size_t close = text.find("] ");
  return close == kNotFound ? space : close + 1;
}

}  // namespace

std::string_view consume_node_id(std::string_view& text) {
  const std::string_view id =
      text.substr(0, end_of_name(text, {"- ", "<- ", "PASSED", "FAILED", "ERROR", "SKIPPED",
                                        "XFAIL", "XPASS", "RERUN", "SUB", "('RERUN'"}));
  text = trim_left(text.substr(id.size()));
  return id;
}

std::string header_of_node(std::string_view id) {
  const std::string_view path = before(id, "[");
  if (!contains(path, "::")) return std::string(id);
  // Before version 4, a class's instance was a node too.
  const std::string name = replace_all(after(path, "::"), "::()", "");
  return replace_all(name, "::", ".").append(id.substr(path.size()));
}

std::string_view test_in_header(std::string_view header) {
  for (const std::string_view phase :
       {"ERROR at setup of ", "ERROR at teardown of ", "ERROR collecting ", "[doctest] "}) {
    consume(header, phase);
  }
  const size_t end = end_of_name(header, {"(", "["});
  return starts_with_any(header.substr(end), {" (", " ["}) ? header.substr(0, end) : header;
}

}  // namespace nearmiss
