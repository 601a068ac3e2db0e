#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "made_checkout.hpp"
#include "source/values.hpp"

namespace nearmiss::source {
namespace {

/// What the last argument of the last `check` can come to in that case.
Figures figures_for(MadeCheckout& checkout, const std::string& path, const TracedCase& which = {}) {
  const Call call = checkout.call(path, "check");
  const auto level = std::make_shared<const Level>(Level{scope_of(call.name).owner()});
  return figures_of(checkout.project().names, which, level, call.operands.back().value);
}

Figures in_python(const std::string& text, const TracedCase& which = {}) {
  MadeCheckout checkout{{"test_it.py", text}};
  return figures_for(checkout, "test_it.py", which);
}

TracedCase of_type(const std::string& type) {
  return {{nullptr, type}};
}

TEST(Trail, TheLatestAssignmentCounts) {
  EXPECT_EQ(in_python("tol = 1.0\ndef test():\n  tol = 2.0\n  tol = 3.0\n  check(tol)\n"),
            Figures{3});
}

TEST(Trail, ArithmeticIsWorkedOut) {
  EXPECT_EQ(in_python("BASE = 0.25\ndef test():\n  check(4 * BASE + 1)\n"), Figures{2});
}

TEST(Trail, WhatCannotBeWorkedOutIsNoNumber) {
  EXPECT_THAT(in_python("def test():\n  check(load('tol'))\n"),
              testing::ElementsAre(testing::IsNan()));
}

TEST(Trail, ACaseTakesItsOwnBranchAndItsOwnEntry) {
  for (const std::string value : {"1.0 if dtype == np.float32 else 2.0", "TOLS[dtype]"}) {
    const std::string text =
        "TOLS = {np.float32: 1.0, np.float64: 2.0}\ndef test(dtype):\n  check(" + value + ")\n";
    EXPECT_EQ(in_python(text, of_type("f32")), Figures{1}) << value;
    EXPECT_EQ(in_python(text, of_type("f64")), Figures{2}) << value;
    EXPECT_THAT(in_python(text), testing::UnorderedElementsAre(1, 2)) << value;
  }
}

TEST(Trail, TheIdOfACasePicksItsRow) {
  const std::string text =
      "@pytest.mark.parametrize('n, tol', [(8, 0.5), (64, 0.25)])\ndef test(n, tol):\n  "
      "check(tol)\n";
  const TestCase logged{.id = {.parameters = "[64-0.25]"}};
  EXPECT_EQ(in_python(text, {.logged = &logged}), Figures{0.25});
  EXPECT_THAT(in_python(text), testing::UnorderedElementsAre(0.5, 0.25));
}

TEST(Trail, ItGoesThroughImportsAndFixtures) {
  MadeCheckout checkout{
      {"limits.py", "TOL = 0.5\n"},
      {"conftest.py", "from limits import TOL\n@pytest.fixture\ndef tol():\n  return TOL\n"},
      {"test_it.py", "def test(tol):\n  check(tol)\n"}};
  EXPECT_EQ(figures_for(checkout, "test_it.py"), Figures{0.5});
}

TEST(Trail, ItGoesThroughConstantsOfCppAndRust) {
  MadeCheckout checkout{{"a.cc", "constexpr double kTol = 0.5;\nTEST(A, B) { check(2 * kTol); }\n"},
                        {"a.rs", "const TOL: f64 = 0.5;\n#[test]\nfn b() { check(TOL); }\n"}};
  EXPECT_EQ(figures_for(checkout, "a.cc"), Figures{1});
  EXPECT_EQ(figures_for(checkout, "a.rs"), Figures{0.5});
}

TEST(Trail, ANameThatIsDefinedByItselfEnds) {
  EXPECT_THAT(in_python("A = B\nB = A\ndef test():\n  check(A)\n"),
              testing::Each(testing::IsNan()));
}

TEST(NameResolver, AConstantsUsesAreFoundInTheFilesThatImportIt) {
  MadeCheckout checkout{{"limits.py", "TOL = 0.5\n"},
                        {"test_a.py", "from limits import TOL\ndef test():\n  check(TOL)\n"},
                        {"test_b.py", "import limits\ndef test():\n  check(limits.TOL)\n"},
                        {"test_c.py", "TOL = 2\ndef test():\n  check(TOL)\n"}};
  NameResolver& names = checkout.project().names;
  const Bindings found = names.resolve(checkout.call("test_a.py", "check").operands.front().value);
  ASSERT_EQ(found.size(), 1);
  std::set<std::string> files;
  for (const Span& use : names.uses(*found.front())) files.insert(use.file->path);
  EXPECT_THAT(files, testing::ElementsAre("test_a.py", "test_b.py"));
}

TEST(NameResolver, AClassTakesAnAttributeFromItsNearestBase) {
  MadeCheckout checkout{{"test_it.py",
                         "class Base:\n  tol = 1.0\n  def test(self):\n    check(self.tol)\n"
                         "class Loose(Base):\n  tol = 2.0\nclass TestLast(Loose):\n  pass\n"}};
  const Scope& last = checkout.file("test_it.py").outline.scopes().back();
  EXPECT_EQ(figures_for(checkout, "test_it.py", {{&last}}), Figures{2});
}

TEST(Checkout, TheLongestCommonEndChoosesTheFile) {
  MadeCheckout made{{"a/tests/test_it.py", ""}, {"b/tests/test_it.py", ""}};
  Checkout& checkout = made.project().checkout;
  EXPECT_THAT(checkout.paths_for(R"(D:\work\b\tests\test_it.py)"),
              testing::ElementsAre("b/tests/test_it.py"));
  EXPECT_EQ(checkout.paths_for("tests/test_it.py").size(), 2);
  EXPECT_THAT(checkout.paths_for("/etc/passwd"), testing::IsEmpty());
}

}  // namespace
}  // namespace nearmiss::source
