#include "runners/pytest_ids.hpp"

#include "support/text.hpp"

namespace nearmiss {
namespace {

/// The end of the name that starts the text: its first space, or else the bracket that closes its
/// parameters, known by what follows it.
size_t end_of_name(std::string_view text, bool (*can_follow)(std::string_view)) {
  const size_t space = text.find(' ');
  const std::string_view word = text.substr(0, space);
  if (space == kNotFound || word.find('[') == kNotFound) return word.size();
  for (size_t at = text.find("] "); at != kNotFound; at = text.find("] ", at + 1)) {
    if (can_follow(trim_left(text.substr(at + 1)))) return at + 1;
  }
  if (text.ends_with(']') && !text.ends_with("%]")) return text.size();
  const size_t close = text.find("] ");
  return close == kNotFound ? space : close + 1;
}

bool can_follow_an_id(std::string_view text) {
  return starts_with_any(text, {"PASSED", "FAILED", "ERROR", "SKIPPED", "XFAIL", "XPASS", "RERUN",
                                "SUB", "('RERUN'", "- ", "<- "});
}

bool names_a_subtest(std::string_view text) {
  return starts_with_any(text, {"(", "["});
}

}  // namespace

std::string_view consume_node_id(std::string_view& text) {
  const std::string_view id = text.substr(0, end_of_name(text, can_follow_an_id));
  text = trim_left(text.substr(id.size()));
  return id;
}

bool is_unfinished_id(std::string_view id) {
  return id.ends_with("::") || (contains(id, "[") && !contains(id, "]"));
}

std::optional<std::string_view> continue_id(std::string& id, std::string_view line) {
  const bool in_parameters = contains(id, "[");
  const std::string_view piece = before(line, " - ");
  // pytest-pspec puts a class's docstring in place of its name.
  const bool is_prose = !in_parameters && contains(before(after_last(piece, "::"), "["), " ");
  if (!in_parameters && !id.ends_with("::") && !line.starts_with("::")) id += ' ';
  id += is_prose ? line : piece;
  if (is_prose || is_unfinished_id(id)) return std::nullopt;
  return after(line, " - ");
}

std::string_view id_in_worker_crash(std::string_view text) {
  if (!text.starts_with("worker '") || !consume_suffix(text, "'")) return {};
  return after(text, "' crashed while running '");
}

std::string header_of_node(std::string_view id) {
  const std::string_view path = before(id, "[");
  if (!contains(path, "::")) return std::string(id);
  std::string header;
  header.reserve(id.size());
  for (std::string_view rest = after(path, "::"); !rest.empty(); rest = after(rest, "::")) {
    // Before version 4, a class's instance was a node too.
    const std::string_view node = before(rest, "::");
    if (node != "()") header.append(header.empty() ? "" : ".").append(node);
  }
  header += id.substr(path.size());
  return header;
}

std::string_view test_in_header(std::string_view header) {
  for (const std::string_view phase :
       {"ERROR at setup of ", "ERROR at teardown of ", "ERROR collecting ", "[doctest] "}) {
    consume(header, phase);
  }
  const size_t end = end_of_name(header, names_a_subtest);
  return starts_with_any(header.substr(end), {" (", " ["}) ? header.substr(0, end) : header;
}

}  // namespace nearmiss
