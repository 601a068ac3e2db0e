#include "input/learned_prefix.hpp"

#include "support/pattern.hpp"
#include "support/text.hpp"

namespace nearmiss {

bool LearnedPrefix::consume_from(std::string_view& text) const {
  std::string_view shape = trim_right(shape_);
  const size_t padding = shape_.size() - shape.size();
  std::string_view rest = text;
  while (!shape.empty()) {
    if (is_digit(shape.front())) {
      consume_while(shape, is_digit);
      if (consume_while(rest, is_digit).empty()) return false;
    } else if (is_space(shape.front())) {
      shape = trim_left(shape);
      rest = trim_left(rest);
    } else if (consume(rest, shape.substr(0, 1))) {
      shape.remove_prefix(1);
    } else {
      return false;
    }
  }
  for (size_t i = 0; i < padding; ++i) consume(rest, " ");
  text = rest;
  return true;
}

bool LearnedPrefix::learn_from(std::string_view& text) {
  // The prefix must end like one. A test's own output, run into a runner's line, does not.
  static const Pattern kPrefixed(
      R"(^(\S.{0,100}?(?:[\]):|>]| -|\b(?:INFO|DEBUG|WARN(?:ING)?|ERROR))[ \t]+|\[.{1,60}\]))"
      R"((?:\[ RUN      \] |\[==========\] Running |\[  FAILED  \] |running \d+ tests?$|)"
      R"(=+ (?:test session starts|FAILURES|short test summary info) =|={70}$|___+ [tT]est\S+ _|)"
      R"(---- \S+ stdout ----|thread '[^']+' (?:\(\d+\) )?panicked at |(?:FAIL: )?test\w* \(\w+\.|)"
      R"(FAILED \S+\.py::|Traceback \(most recent|E   +AssertionError))");
  const std::string_view prefix = kPrefixed.find(text)[1];
  // Echoed source and quoted messages mention such lines too.
  if (prefix.empty() || contains_any(prefix, {"\"", "'", " ... ", "::", "Error"}) ||
      starts_with_any(prefix, {"E ", "test", "FAIL", "ERROR: "})) {
    return false;
  }
  shape_ = prefix;
  text.remove_prefix(prefix.size());
  return true;
}

}  // namespace nearmiss
