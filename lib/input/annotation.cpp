#include "input/annotation.hpp"

#include <fmt/format.h>

#include "support/pattern.hpp"
#include "support/text.hpp"

namespace nearmiss {
namespace {

std::string unescaped(std::string_view text) {
  const std::string lines = replace_all(replace_all(text, "%0D", ""), "%0A", "\n");
  return replace_all(lines, "%25", "%");
}

std::string property(std::string_view properties, std::string_view name) {
  for (std::string_view pair : split(properties, ",")) {
    pair = trim(pair);
    if (consume(pair, name) && consume(pair, "="))
      return unescaped(replace_all(replace_all(pair, "%3A", ":"), "%2C", ","));
  }
  return {};
}

/// `TestA.test_x[1]` of a line that is only that, or only the id `a.py::TestA::test_x[1]`.
std::string test_named_by(std::string_view line) {
  static const Pattern kTest(R"(^(?:\S+\.py::)?((?:\w+(?:\.|::))*test\w+)(\[.*[^%]\])?$)");
  const Match match = kTest.find(line);
  return replace_all(match[1], "::", ".").append(match[2]);
}

/// An annotation of a Python test has its name, its place and its exception: a traceback of one
/// frame. Written as one, it is joined with the runner's own report like any other.
std::string as_plain_output(std::string_view properties, std::string_view message) {
  std::string text = unescaped(message);
  const std::string title = property(properties, "title");
  const std::string file = property(properties, "file");
  std::string test = test_named_by(before(text, "\n"));
  const std::string_view rest = test.empty() ? std::string_view(text) : after(text, "\n");
  if (test.empty()) test = test_named_by(title);
  if (test.empty() || !(file.empty() || file.ends_with(".py"))) return text;
  // pytest leaves out the type of a failed `assert`.
  const std::string_view type = trim(rest).starts_with("assert ") ? "AssertionError: " : "";
  return fmt::format("Traceback (most recent call last):\n  File \"{}\", line {}, in {}\n{}{}",
                     file, property(properties, "line"), test, type, trim(rest));
}

}  // namespace

std::optional<std::string> text_of_error_command(std::string_view command) {
  if (!consume(command, "::error") || !starts_with_any(command, {" ", "::"})) return std::nullopt;
  if (!contains(command, "::")) return std::nullopt;
  return as_plain_output(before(command, "::"), after(command, "::"));
}

std::optional<std::string> text_of_error_tag(std::string_view message) {
  if (!contains(message, "%0A") && test_named_by(message).empty()) return std::nullopt;
  return as_plain_output("", message);
}

}  // namespace nearmiss
