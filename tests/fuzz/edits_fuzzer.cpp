// Source text to its token tree, the ways back from each call's arguments, and an edited file.

#include <cstdint>
#include <cstdlib>
#include <filesystem>

#include "fix/write/diff.hpp"
#include "fix/write/operands.hpp"
#include "fix/write/rewrite.hpp"
#include "source/values.hpp"

namespace nearmiss {
namespace {

source::Checkout& empty_checkout() {
  static auto checkout = [] {
    const std::filesystem::path folder = std::filesystem::temp_directory_path() / "nearmiss-empty";
    std::filesystem::create_directories(folder);
    return source::Checkout::open(folder.string());
  }();
  return *checkout;
}

void follow_arguments(source::NameResolver& names, const source::Call& call) {
  const auto level =
      std::make_shared<const source::Level>(source::Level{source::scope_of(call.name).owner()});
  const source::TracedCase which{{nullptr, "f32"}};
  derive(names, which, follow(names, which, level, call, {"rtol", 2, "rtol=$value"}));
  for (const source::Binding* binding : names.resolve(call.callee)) names.uses(*binding);
}

/// Only the call's own statement may change, and the file must read as it did.
void add_an_argument(const source::File& file, const source::Call& call) {
  const source::Span statement = source::statement_of(call.name);
  const size_t line_limit = 40;
  if (!statement.holds(call.brackets)) return;
  const auto text =
      fix::edited_statement(statement, fix::appending(call.brackets, {"tol=1e-5"}), line_limit);
  const auto edited =
      text ? fix::with_statements(file, {{statement, *text}}, line_limit) : std::nullopt;
  if (!edited || is_space(text->front())) return;
  const std::string_view before = file.text;
  if (!source::tokenise(edited->after, file.language) ||
      !edited->after.starts_with(before.substr(0, statement.offset())) ||
      !edited->after.ends_with(before.substr(statement.end_offset())))
    std::abort();
  unified_diff(std::vector{*edited});
}

}  // namespace
}  // namespace nearmiss

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace nearmiss;
  for (const Language language : {Language::python, Language::cpp, Language::rust}) {
    const auto file =
        source::read_file("file", {reinterpret_cast<const char*>(data), size}, language);
    if (!file) continue;
    source::NameResolver names(empty_checkout());
    const std::vector<source::Call> calls = source::calls_in((*file)->all());
    for (const source::Call& call : calls) follow_arguments(names, call);
    if (!calls.empty()) add_an_argument(**file, calls[size % calls.size()]);
  }
  return 0;
}
