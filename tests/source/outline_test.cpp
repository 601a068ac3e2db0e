#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "source/expression.hpp"
#include "source/file.hpp"

namespace nearmiss::source {
namespace {

/// Each function, as "name in its class", with a star if a macro or an attribute makes it a test.
std::vector<std::string> functions_in(const std::string& text, Language language) {
  const auto file = read_file("", text, language);
  std::vector<std::string> names;
  for (const Scope& scope : (*file)->outline.scopes()) {
    if (scope.kind != ScopeKind::function) continue;
    std::string name(scope.name.text());
    if (const Scope* type = scope.nearest(ScopeKind::type))
      name.append(" in ") += type->name.text();
    names.push_back(name + (scope.is_marked_as_test ? "*" : ""));
  }
  return names;
}

TEST(Outline, PythonsScopesFollowItsIndentation) {
  EXPECT_THAT(
      functions_in("class A:\n  def f(self):\n    pass\n\n  @mark\n  async def g(x,\ny): pass\n"
                   "def h(): pass\n",
                   Language::python),
      testing::ElementsAre("f in A", "g in A", "h"));
}

TEST(Outline, MacrosAndAttributesMarkTests) {
  EXPECT_THAT(functions_in("double Twice(double x) { return 2 * x; }\nTEST(Sum, Small) { f(); }\n",
                           Language::cpp),
              testing::ElementsAre("Twice", "Small*"));
  EXPECT_THAT(
      functions_in("fn twice() {}\nmod tests {\n#[test]\nfn small() { f(); }\n}\n", Language::rust),
      testing::ElementsAre("twice", "small*"));
}

TEST(Outline, AnImportChangesNoStatementsNumber) {
  const auto before = read_file("", "a = 1\nb = f(a)\n", Language::python);
  const auto after =
      read_file("", "import os\nfrom x import y\na = 1\nb = f(a)\n", Language::python);
  ASSERT_EQ((*after)->outline.statement_count(), (*before)->outline.statement_count());
  EXPECT_EQ((*after)->outline.statement(2).text(), "b = f(a)");
  EXPECT_EQ((*before)->outline.statement(2).text(), "b = f(a)");
}

TEST(Outline, EachNameOfATupleKnowsItsPlace) {
  const auto file = read_file("", "for n, (rtol, atol) in ROWS:\n  pass\n", Language::python);
  const Outline& outline = (*file)->outline;
  const std::span<const Binding> bindings = outline.bindings(&outline.scopes().front(), "atol");
  ASSERT_EQ(bindings.size(), 1);
  EXPECT_EQ(bindings.front().how, BindingKind::element);
  EXPECT_EQ(bindings.front().value.text(), "ROWS");
  EXPECT_THAT(bindings.front().places, testing::ElementsAre(1, 1));
}

/// It keeps the file that its span points to.
class Code {
 public:
  explicit Code(const std::string& text, Language language = Language::python)
      : file_(std::move(*read_file("", text, language))) {}
  Span span() const {
    const Span all = file_->all();
    return all.has(all.size() - 1, TokenKind::line_end) ? all.upto(all.size() - 1) : all;
  }

 private:
  std::unique_ptr<const File> file_;
};

TEST(Expression, ACallHasItsOperandsByPositionAndByKeyword) {
  const Code code("np.testing.assert_allclose(f(a, b), [1, 2], rtol=2 * eps, **more)");
  const std::optional<Call> call = as_call(code.span());
  ASSERT_TRUE(call);
  EXPECT_EQ(call->qualifier().text(), "np.testing");
  EXPECT_EQ(call->by_position(1)->value.text(), "[1, 2]");
  EXPECT_EQ(call->by_position(2), nullptr);
  EXPECT_EQ(call->by_keyword("rtol")->value.text(), "2 * eps");
  EXPECT_EQ(call->operands.back().stars, 2);
}

TEST(Expression, AConditionalHasTheSamePartsInEachLanguage) {
  for (const Code& code : {Code("a if wide else b"), Code("wide ? a : b", Language::cpp),
                           Code("if wide { a } else { b }", Language::rust)}) {
    const std::optional<Conditional> parts = as_conditional(code.span());
    ASSERT_TRUE(parts);
    EXPECT_EQ(parts->condition.text(), "wide");
    EXPECT_EQ(unwrapped(parts->then).text(), "a");
    EXPECT_EQ(unwrapped(parts->otherwise).text(), "b");
  }
}

TEST(Expression, ArithmeticSplitsAtTheSignThatBindsLeast) {
  const Code sum("2 * a - b * -c");
  EXPECT_EQ(as_arithmetic(sum.span())->right.text(), "b * -c");
  const Code power("1.5 * 10**-digits");
  EXPECT_EQ(as_arithmetic(power.span())->left.text(), "1.5");
  const Code comparison("a - b < c");
  EXPECT_FALSE(as_arithmetic(comparison.span()));
}

TEST(Expression, NumbersMayHaveSuffixesAndSeparators) {
  EXPECT_EQ(as_number(Code("1e-5f", Language::cpp).span()), 1e-5);
  EXPECT_EQ(as_number(Code("1e-5_f64", Language::rust).span()), 1e-5);
  EXPECT_EQ(as_number(Code("0.000_1").span()), 1e-4);
  EXPECT_EQ(as_number(Code("tol").span()), std::nullopt);
}

TEST(Expression, ATableIsWrittenWithBracesOrAsACall) {
  for (const Code& code : {Code("{'rtol': 1e-5, **OTHER}"), Code("dict(rtol=1e-5, **OTHER)")}) {
    const auto entries = as_table(code.span());
    ASSERT_TRUE(entries);
    ASSERT_EQ(entries->size(), 2);
    EXPECT_EQ(entries->front().value.text(), "1e-5");
    EXPECT_FALSE(entries->back().key);
  }
}

}  // namespace
}  // namespace nearmiss::source
