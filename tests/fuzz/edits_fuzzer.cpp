// Source text to its masked form, its test functions and their edited calls.

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "analysed.hpp"
#include "assertions/spelling.hpp"
#include "fix/diff.hpp"
#include "source/lexer.hpp"
#include "source/test_function.hpp"

namespace nearmiss {
namespace {

void edit_every_call(const std::string& source, const Syntax& from) {
  const std::string code = mask_source(source, from.language);
  if (code.size() != source.size()) std::abort();
  for (const TestFunction& function : find_test_functions(code, "test_x", from.language)) {
    start_of_statement(code, offset_in(code, function.body));
  }
  const Syntax& to = from.replacement.empty() ? from : built_in_families().syntax(from.replacement);
  for (const Call& call : find_calls(code, from)) {
    if (from.evaluate && !call.arguments.empty())
      from.evaluate(call.arguments.back(), {}, Dtype::f16);
    if (const auto edits = edit_call(code, call, {from, to, {}, {.atol = 2e-5, .rtol = 1e-3}})) {
      unified_diff({{"file", source, apply_edits(source, *edits)}});
    }
  }
}

}  // namespace
}  // namespace nearmiss

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string source(reinterpret_cast<const char*>(data), size);
  for (const char* syntax :
       {"numpy.assert_allclose", "numpy.assert_almost_equal", "unittest.assertAlmostEqual",
        "gtest.equal", "approx.assert_relative_eq", "burn.tolerance"}) {
    nearmiss::edit_every_call(source, nearmiss::built_in_families().syntax(syntax));
  }
  return 0;
}
