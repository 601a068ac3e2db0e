#include "source/test_function.hpp"

#include <algorithm>
#include <optional>

#include "support/brackets.hpp"
#include "support/text.hpp"

namespace nearmiss {
namespace {

size_t start_of_line(std::string_view code, size_t offset) {
  return offset == 0 ? 0 : code.rfind('\n', offset - 1) + 1;
}

/// The end of the Python statement that starts at `from`, after its line feed.
size_t end_of_statement(std::string_view code, size_t from) {
  while (from < code.size()) {
    const size_t length = find_outside_brackets(code.substr(from), "\n");
    if (length == kNotFound) break;
    const bool continues = trim_right(code.substr(from, length)).ends_with('\\');
    from += length + 1;
    if (!continues) return from;
  }
  return code.size();
}

std::optional<TestFunction> python_function(std::string_view code, size_t name_at) {
  const size_t line = start_of_line(code, name_at);
  const std::string_view lead = code.substr(line, name_at - line);
  if (!is_one_of(trim(lead), {"def", "async def"})) return std::nullopt;
  const size_t indent = lead.size() - trim_left(lead).size();

  size_t first = line;
  while (first > 0) {
    const size_t earlier = start_of_statement(code, first - 1);
    if (!trim_left(code.substr(earlier, first - earlier)).starts_with('@')) break;
    first = earlier;
  }
  const size_t body = end_of_statement(code, line);
  size_t end = body;
  while (end < code.size()) {
    const size_t next = end_of_statement(code, end);
    const std::string_view statement = code.substr(end, next - end);
    if (!trim(statement).empty() && statement.size() - trim_left(statement).size() <= indent) break;
    end = next;
  }
  return TestFunction{code.substr(first, body - first), code.substr(body, end - body)};
}

std::optional<TestFunction> braced_function(std::string_view code, size_t head, size_t name_at) {
  const size_t open = code.find_first_of("{;", name_at);
  const size_t close =
      open != kNotFound && code[open] == '{' ? closing_bracket(code, open) : kNotFound;
  if (close == kNotFound) return std::nullopt;
  return TestFunction{code.substr(head, open - head), code.substr(open, close - open)};
}

std::optional<TestFunction> rust_function(std::string_view code, size_t name_at) {
  if (!trim_right(code.substr(0, name_at)).ends_with("fn")) return std::nullopt;
  return braced_function(code, start_of_line(code, name_at), name_at);
}

/// `TEST(Suite, Name)`, or one of its kin.
std::optional<TestFunction> gtest_function(std::string_view code, size_t name_at) {
  const size_t open = code.rfind('(', name_at);
  if (open == kNotFound || !trim_right(code.substr(0, name_at)).ends_with(',')) return std::nullopt;
  const size_t line = start_of_line(code, open);
  const std::string_view macro = trim(code.substr(line, open - line));
  if (!is_identifier(macro) || !contains(macro, "TEST")) return std::nullopt;
  return braced_function(code, line, name_at);
}

}  // namespace

size_t start_of_statement(std::string_view code, size_t offset) {
  size_t start = 0;
  for (size_t next = 0; next <= offset && next < code.size(); next = end_of_statement(code, next))
    start = next;
  return start;
}

std::vector<TestFunction> find_test_functions(std::string_view code, std::string_view name,
                                              Language language) {
  auto* definition_at = python_function;
  if (language == Language::rust) definition_at = rust_function;
  if (language == Language::cpp) definition_at = gtest_function;
  std::vector<TestFunction> functions;
  if (name.empty()) return functions;
  for (size_t at = find_word(code, name); at != kNotFound; at = find_word(code, name, at + 1)) {
    if (const auto function = definition_at(code, at)) functions.push_back(*function);
  }
  return functions;
}

}  // namespace nearmiss
