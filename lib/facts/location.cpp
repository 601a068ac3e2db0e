#include "facts/location.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "facts/function.hpp"

namespace nearmiss {
namespace {

bool is_support_file(std::string_view path) {
  const std::vector<std::string> words = words_of(before(file_name(path), "."));
  return contains_any(path, {".cargo/registry", "/rustc/", "/importlib/", "<frozen "}) ||
         std::ranges::any_of(words, [](std::string_view word) {
           return is_one_of(word, {"util", "utils", "testutil", "helper", "helpers", "checkers",
                                   "common", "conftest"});
         });
}

}  // namespace

const Frame* own_frame(const std::vector<Frame>& frames) {
  const auto test = std::find_if(frames.rbegin(), frames.rend(), [](const Frame& frame) {
    return frame.function.starts_with("test");
  });
  if (test != frames.rend()) return &*test;
  if (frames.size() < 2) return frames.empty() ? nullptr : &frames.front();
  // A macro or the import machinery may stand in front of the test's own code.
  const auto own = std::ranges::find_if_not(frames, is_support_file, &Frame::file);
  return own != frames.end() ? &*own : &frames.front();
}

std::string assertion_site(const FailureFacts& test, const Comparison& comparison) {
  const Failure& failure = *test.failure;
  std::string body = failure.test.empty() ? fmt::format("{}:{}", test.run->source, failure.log_line)
                                          : test_body(failure.id);
  const Frame* own = own_frame(comparison.frames);
  if (own == nullptr) return body;
  return fmt::format("{}|{}:{}|{}", body, file_name(own->file), own->line,
                     comparison.frames.back().line);
}

std::string assertion_key(const FailureFacts& test, const Comparison& comparison) {
  return fmt::format("{}|{}|{}|{}", assertion_site(test, comparison), test.op, comparison.family,
                     test.dtype ? name_of(*test.dtype) : "");
}

void mark_shared_locations(std::vector<FailureFacts>& tests) {
  std::map<std::pair<std::string_view, uint64_t>, std::set<std::string>> bodies;
  for (const FailureFacts& test : tests) {
    if (test.location == nullptr || !test.location->function.empty()) continue;
    bodies[{test.location->file, test.location->line}].insert(test_body(test.failure->id));
  }
  for (FailureFacts& test : tests) {
    const Frame* frame = test.location;
    if (frame == nullptr || frame->function.starts_with("test")) continue;
    test.location_is_shared =
        bodies[{frame->file, frame->line}].size() > 1 || is_support_file(frame->file);
  }
}

bool asserts_through_helper(const FailureFacts& test, const Comparison& comparison,
                            const Syntax& syntax) {
  if (!syntax.takes_arguments || syntax.in_log.names_its_caller) return false;
  const Frame* own = own_frame(comparison.frames);
  if (own != nullptr && own != &comparison.frames.back()) return true;
  if (syntax.language != Language::python) return test.location_is_shared;
  // pytest hides the frames of a helper that asks for it, and then only the call gives it away.
  std::string_view call = comparison.call;
  const std::string_view name =
      after_last(consume_while(call, [](char c) { return is_word(c) || c == '.'; }), ".");
  return call.starts_with('(') &&
         contains_any(lower(name), {"assert", "check", "compare", "close"}) &&
         !syntax.calls.empty() && std::ranges::find(syntax.calls, name) == syntax.calls.end() &&
         !syntax.in_log.is_an_operand && !name.starts_with("assertTrue");
}

}  // namespace nearmiss
