#include "assertions/message.hpp"

#include <algorithm>
#include <ranges>

namespace nearmiss {
namespace {

/// pytest starts each line of an exception with `E`, which is far rarer than a line's end.
bool has_error_line(std::string_view text) {
  size_t at = text.find("E  ");
  while (at != kNotFound && at > 0 && text[at - 1] != '\n') at = text.find("E  ", at + 1);
  return at != kNotFound;
}

}  // namespace

bool is_framework_file(std::string_view path) {
  if (contains(path, "\\")) return is_framework_file(replace_all(path, "\\", "/"));
  for (; contains(path, "/"); path = after(path, "/")) {
    if (starts_with_any(
            path, {"numpy/testing/", "torch/testing/", "absl/testing/", "unittest/case.py",
                   "unittest/mock.py", "_pytest/", "pluggy/", "nose/case.py", "pandas/_testing",
                   "pandas/_libs/", "pandas/util/testing", "jax/_src/", "jax/test_util",
                   "python/framework/test_util.py", "scipy/_lib/_array_api",
                   "torch/autograd/gradcheck"})) {
      return true;
    }
  }
  return is_one_of(path,
                   {"contextlib.py", "threading.py", "runpy.py", "op_test.py", "eager_op_test.py",
                    "typing_extensions.py", "warnings.py", "_py_warnings.py"});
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

MessageParts dissect(std::string_view text, std::string_view test) {
  const bool from_pytest = has_error_line(text);
  MessageParts parts;
  if (!from_pytest) parts = dissect_cpp(text);
  if (!from_pytest && parts.messages.empty()) parts = dissect_panics(text, test);
  if (!from_pytest && parts.messages.empty()) parts = dissect_go(text);
  if (!from_pytest && parts.messages.empty()) parts = dissect_java(text);
  if (parts.messages.empty()) parts = dissect_python(text);
  for (Message& message : parts.messages) {
    message.text = trim(message.text);
    message.test = test;
  }
  return parts;
}

}  // namespace nearmiss
