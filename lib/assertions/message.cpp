#include "assertions/message.hpp"

#include <algorithm>
#include <ranges>

#include "support/pattern.hpp"

namespace nearmiss {

bool is_framework_file(std::string_view path) {
  static const Pattern kFiles(replace_all(
      R"((?:^|/)(?:(?:numpy|torch|absl)/testing/|unittest/(?:case|mock)\.py|_pytest/|pluggy/|nose/case\.py|)"
      R"(pandas/(?:_testing|_libs/|util/testing)|jax/(?:_src/|test_util)|python/framework/test_util\.py|)"
      R"(scipy/_lib/_array_api|torch/autograd/gradcheck|(?:contextlib|threading|runpy|op_test|eager_op_test)\.py$))",
      "/", R"([/\\])"));
  return kFiles.occurs_in(path);
}

std::string_view Message::source() const {
  for (const Frame& frame : std::views::reverse(frames)) {
    if (!is_framework_file(frame.file)) return frame.source;
  }
  return {};
}

bool Message::passes_through(Literals files) const {
  return std::ranges::any_of(frames, [&](const Frame& frame) {
    return contains_any(replace_all(frame.file, "\\", "/"), files);
  });
}

Dissection dissect(std::string_view text, std::string_view test) {
  const bool from_pytest = text.starts_with("E  ") || contains(text, "\nE  ");
  Dissection parts;
  if (!from_pytest) parts = dissect_cpp(text);
  if (!from_pytest && parts.messages.empty()) parts = dissect_panics(text, test);
  if (parts.messages.empty()) parts = dissect_python(text);
  for (Message& message : parts.messages) {
    message.text = trim(message.text);
    message.test = test;
  }
  return parts;
}

}  // namespace nearmiss
