#include "facts/function.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "facts/op.hpp"
#include "numeric/dtype_names.hpp"
#include "runners/dialect.hpp"
#include "support/words.hpp"

namespace nearmiss {
namespace {

/// absl and PyTorch generate tests by adding a number, or an op, a device and a dtype, to the name
/// of a body. The traceback shows the body's own name.
std::string without_case_suffix(const std::string& function, const Frame* own) {
  std::string_view suffix = function;
  if (own == nullptr || !own->function.starts_with("test") || !consume(suffix, own->function))
    return function;
  std::vector<std::string> words = words_of(suffix);
  std::erase_if(words,
                [](const std::string& word) { return is_all_digits(word) || dtype_named(word); });
  return own->function + join(words, "_");
}

}  // namespace

std::string test_body(const TestId& id) {
  // Rust macros expand one body into many modules, and only the innermost is the body's own.
  std::string_view scope;
  for (const std::string_view part : split(id.innermost_scope(), "/")) {
    if (!is_all_digits(part)) scope = part;
  }
  return std::string(id.file).append(":").append(scope).append(":").append(id.function);
}

uint64_t function_of(const FailureFacts& test) {
  const Failure& failure = *test.failure;
  if (failure.test.empty())
    return stable_hash(fmt::format("{}|{}:{}", test.run->source, failure.suite, failure.log_line));
  TestId id = failure.id;
  id.function = without_case_suffix(id.function, test.location);
  if (id.file.empty() && test.location != nullptr) id.file = file_name(test.location->file);
  const uint64_t package =
      dialect_of(failure.runner).suite_is_a_package ? stable_hash(failure.suite) : 0;
  return stable_hash(driven_op(failure), stable_hash(test_body(id)) + package);
}

}  // namespace nearmiss
