#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "fix/choose/condition.hpp"
#include "fix/write/imports.hpp"
#include "fix/write/manifest.hpp"
#include "fix/write/operands.hpp"
#include "fix/write/rewrite.hpp"

namespace nearmiss::fix {
namespace {

/// The file with an argument added to its last call.
std::string with_argument(const std::string& text, size_t line_limit = 100,
                          Language language = Language::python,
                          const std::string& argument = "rtol=1e-5") {
  const auto file = source::read_file("", text, language);
  const Span brackets = source::calls_in((*file)->all()).back().brackets;
  const Span statement = source::statement_of(brackets);
  const auto edited = edited_statement(statement, appending(brackets, {argument}), line_limit);
  return edited ? with_statements(**file, {{statement, *edited}}, line_limit)->after : "malformed";
}

TEST(Appending, AListKeepsItsLayoutAndItsComments) {
  EXPECT_EQ(with_argument("f()\n"), "f(rtol=1e-5)\n");
  EXPECT_EQ(with_argument("f(a, b)  # why\n"), "f(a, b, rtol=1e-5)  # why\n");
  EXPECT_EQ(with_argument("f(\n  a,\n  b,  # why\n)\n"),
            "f(\n  a,\n  b,  # why\n  rtol=1e-5,\n)\n");
  EXPECT_EQ(with_argument("f(\r\n\ta,\r\n\tb\r\n)\r\n"),
            "f(\r\n\ta,\r\n\tb,\r\n\trtol=1e-5\r\n)\r\n");
}

TEST(Appending, AKeywordIsNotGivenTwice) {
  EXPECT_EQ(with_argument("f(a, rtol=1)\n"), "malformed");
}

TEST(Wrapping, ALongLineIsBrokenAtTheLastCommaThatFits) {
  EXPECT_EQ(with_argument("check(first, second)\n", 28),
            "check(first, second,\n      rtol=1e-5)\n");
  EXPECT_EQ(with_argument("check(\n    first, second\n)\n", 24),
            "check(\n    first, second,\n    rtol=1e-5\n)\n");
  EXPECT_EQ(with_argument("if a:\r\n\tcheck(first, second)\r\n", 28),
            "if a:\r\n\tcheck(first, second,\r\n\t      rtol=1e-5)\r\n");
}

TEST(Wrapping, TheOutermostListIsBroken) {
  EXPECT_EQ(with_argument("check(first, [1, 2, 3, 4])\n", 30, Language::python, "tol=[1, 2]"),
            "check(first, [1, 2, 3, 4],\n      tol=[1, 2])\n");
}

TEST(Wrapping, ALineIsBrokenAfterItsBracketWhereNothingFitsBelowThat) {
  EXPECT_EQ(with_argument("a_check_with_a_long_name(a)\n", 28),
            "a_check_with_a_long_name(\n    a, rtol=1e-5)\n");
}

TEST(Wrapping, AChoiceIsBrokenBeforeItsElse) {
  EXPECT_EQ(
      with_argument("f(\n    a,\n)\n", 30, Language::python, "rtol=1e-2 if is_half else 1e-5"),
      "f(\n    a,\n    rtol=1e-2 if is_half\n    else 1e-5,\n)\n");
}

TEST(Wrapping, AnAssignedChoiceGetsBracketsToBeBrokenIn) {
  const auto file = source::read_file("", "tol = 1e-5\n", Language::python);
  const Span statement = source::statement_of((*file)->all().upto(1));
  const TextEdit choice = replacing(statement.from(2), "1e-2 if is_half(a, b) else 1e-5");
  EXPECT_EQ(edited_statement(statement, {choice}, 30),
            "tol = (\n    1e-2 if is_half(a, b)\n    else 1e-5)");
}

TEST(Wrapping, ALineThatWasTooLongAlreadyStaysOne) {
  EXPECT_EQ(with_argument("check(first, second)\n", 10), "check(first, second, rtol=1e-5)\n");
}

/// The edited file with the imports that it then needs.
std::string with_imports(const std::string& imports, const std::string& before,
                         const std::string& after) {
  const auto old = source::read_file("", imports + before, Language::python);
  const auto now = source::read_file("", imports + after, Language::python);
  const std::string text = apply_edits((*now)->text, mend_imports(**old, **now));
  return text.substr(0, text.size() - after.size());
}

TEST(Imports, AnAssertionTakesThePlaceOfTheOneThatIsNoLongerUsed) {
  EXPECT_EQ(with_imports("from numpy.testing import assert_equal\n", "assert_equal(a, b)\n",
                         "assert_allclose(a, b)\n"),
            "from numpy.testing import assert_allclose\n");
}

TEST(Imports, OneThatIsStillUsedStays) {
  EXPECT_EQ(with_imports("from numpy.testing import assert_equal\n",
                         "assert_equal(a, b)\nassert_equal(c, d)\n",
                         "assert_allclose(a, b)\nassert_equal(c, d)\n"),
            "from numpy.testing import assert_allclose, assert_equal\n");
}

TEST(Imports, ANewLineStandsBeforeTheProjectsOwn) {
  EXPECT_EQ(with_imports("import numpy as np\nfrom kit import f\n", "a == b\n",
                         "a == pytest.approx(b)\n"),
            "import numpy as np\nimport pytest\nfrom kit import f\n");
}

TEST(Manifest, TestsCanUseOnlyACrateThatIsAlwaysThere) {
  EXPECT_TRUE(tests_can_use("[dev-dependencies]\napprox = '0.5'\n", "approx"));
  EXPECT_TRUE(tests_can_use("[dependencies]\napprox = { workspace = true }\n", "approx"));
  EXPECT_FALSE(
      tests_can_use("[dependencies]\napprox = { version = '0.5', optional = true }\n", "approx"));
  EXPECT_FALSE(tests_can_use("[workspace.dependencies]\napprox = '0.5'\n", "approx"));
}

TEST(Conditions, AnOrGetsBracketsBesideAnAnd) {
  EXPECT_EQ(both_of("a or b", "c", Language::python), "(a or b) and c");
  EXPECT_EQ(both_of("a", "b || c", Language::cpp), "a && (b || c)");
  EXPECT_EQ(both_of("", "b || c", Language::cpp), "b || c");
}

}  // namespace
}  // namespace nearmiss::fix
