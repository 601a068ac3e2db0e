#include "fix/planner.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "analysed.hpp"
#include "made_checkout.hpp"
#include "runners/test_ids.hpp"

namespace nearmiss::fix {
namespace {

/// For `assert_allclose` on a line of test_it.py.
struct Asked {
  std::string test;
  uint64_t line = 0;
  double now = 0;
  double wanted = 0;
};

Fixes planned(const std::string& text, const std::vector<Asked>& all, const Options& options = {}) {
  MadeCheckout checkout{{"test_it.py", text}};
  const Policy policy;
  EditPlanner planner(checkout.project(), built_in_families(), policy, options);
  std::deque<Comparison> comparisons;
  for (const Asked& asked : all) {
    const std::string id = "test_it.py::" + asked.test;
    const Comparison& comparison = comparisons.emplace_back(
        Comparison{.family = "numpy.assert_allclose",
                   .tolerance = {.atol = 0, .rtol = asked.now},
                   .frames = {{"test_it.py", asked.line, std::string(before(asked.test, "["))}}});
    planner.add({.test = {id, parse_by_shape(id)},
                 .identity = stable_hash(id),
                 .function = stable_hash(before(id, "[")),
                 .seen = {&comparison},
                 .now = comparison.tolerance,
                 .direction = asked.wanted > asked.now ? Direction::looser : Direction::tighter,
                 .wanted = {comparison.family, {.atol = 0, .rtol = asked.wanted}, true}});
  }
  return std::move(planner).finish();
}

std::string text_after(const Fixes& fixes) {
  return fixes.files.empty() ? "declined" : fixes.files.front().after;
}

/// What becomes of the tolerance in a test that has only that call.
std::string rewritten(const std::string& tolerance, double now, double wanted) {
  const std::string start = "def test_a():\n    assert_allclose(a, b";
  std::string text = text_after(planned(start + tolerance + ")\n", {{"test_a", 2, now, wanted}}));
  return text.starts_with(start) ? text.substr(start.size(), text.size() - start.size() - 2) : text;
}

TEST(EditPlanner, ALiteralMovesEitherWayAndKeepsItsNotation) {
  EXPECT_EQ(rewritten(", rtol=1e-7", 1e-7, 2e-6), ", rtol=2e-6");
  EXPECT_EQ(rewritten(", rtol=1e-7", 1e-7, 5e-12), ", rtol=5e-12");
  EXPECT_EQ(rewritten(", 0.01", 0.01, 0.002), ", 0.002");
  EXPECT_EQ(rewritten(", rtol=1e-07", 1e-7, 1e-9), ", rtol=1e-09");
}

TEST(EditPlanner, ADefaultIsWrittenOut) {
  EXPECT_EQ(rewritten("", 1e-7, 2e-6), ", rtol=2e-6");
  EXPECT_EQ(rewritten("", 1e-7, 1e-12), ", rtol=1e-12");
}

TEST(EditPlanner, AMultipleOfEpsilonStaysOne) {
  const double step = epsilon(Dtype::f64);
  const std::string eps = " * np.finfo(np.float64).eps";
  EXPECT_EQ(rewritten(", 1000" + eps, 1000 * step, 5000 * step), ", 5000" + eps);
  EXPECT_EQ(rewritten(", 1000" + eps, 1000 * step, 20 * step), ", 20" + eps);
}

TEST(EditPlanner, ASourceThatHasAnotherFigureIsLeftAlone) {
  const Fixes fixes =
      planned("def test_a():\n    assert_allclose(a, b, 1e-3)\n", {{"test_a", 2, 1e-7, 1e-6}});
  ASSERT_EQ(fixes.declined_edits.size(), 1);
  EXPECT_EQ(fixes.declined_edits.front().why.reason, DeclineReason::changed);
  EXPECT_FALSE(fixes.outcomes.front().is_met);
}

constexpr const char* kShared =
    "TOL = 1e-6\n"
    "def test_a():\n    assert_allclose(a, b, TOL)\n"
    "def test_b():\n    assert_allclose(c, d, TOL)\n";

TEST(EditPlanner, ASharedDefinitionGetsTheWidestFigureThatItsUsersAskFor) {
  EXPECT_THAT(text_after(planned(kShared, {{"test_a", 3, 1e-6, 2e-6}, {"test_b", 5, 1e-6, 5e-6}})),
              testing::StartsWith("TOL = 5e-6\n"));
  EXPECT_THAT(text_after(planned(kShared, {{"test_a", 3, 1e-6, 1e-12}, {"test_b", 5, 1e-6, 1e-9}})),
              testing::StartsWith("TOL = 1e-9\n"));
}

TEST(EditPlanner, AUserThatDoesNotAskKeepsItsTolerance) {
  EXPECT_EQ(text_after(planned(kShared, {{"test_a", 3, 1e-6, 2e-5}})),
            replace_all(kShared, "b, TOL", "b, 20 * TOL"));
  EXPECT_EQ(text_after(planned(kShared, {{"test_a", 3, 1e-6, 1e-8}})),
            replace_all(kShared, "b, TOL", "b, 0.01 * TOL"));
}

TEST(EditPlanner, OnRequestASharedDefinitionIsEditedAndItsUsersAreNamed) {
  const Fixes fixes = planned(kShared, {{"test_a", 3, 1e-6, 2e-5}}, {.edits_shared = true});
  EXPECT_THAT(text_after(fixes), testing::StartsWith("TOL = 2e-5\n"));
  EXPECT_THAT(fixes.edits.front().remarks, testing::Contains(testing::HasSubstr("test_b")));
}

TEST(EditPlanner, ADefinitionThatTheTestedCodeGetsIsLeftAlone) {
  const std::string text =
      "def test_a():\n    tol = 1e-6\n    assert_allclose(solve(tol), b, tol)\n";
  EXPECT_EQ(text_after(planned(text, {{"test_a", 3, 1e-6, 2e-5}})),
            replace_all(text, "b, tol", "b, 20 * tol"));
}

TEST(EditPlanner, OnlyTheRowOfTheCaseThatAsksIsEdited) {
  const std::string text =
      "@pytest.mark.parametrize('n, tol', [(8, 1e-6), (64, 1e-6)])\n"
      "def test_a(n, tol):\n    assert_allclose(a, b, tol)\n";
  const Fixes fixes = planned(text, {{"test_a[64-1e-06]", 3, 1e-6, 1e-8}});
  EXPECT_EQ(text_after(fixes), replace_all(text, "64, 1e-6", "64, 1e-8"));
  EXPECT_TRUE(fixes.edits.front().changes_id);
}

TEST(EditPlanner, AnotherDtypeIsKeptOutByACondition) {
  const std::string text =
      "@pytest.mark.parametrize('dtype', [np.float32, np.float64])\n"
      "def test_a(dtype):\n    assert_allclose(a, b, 1e-6)\n";
  EXPECT_EQ(text_after(planned(text, {{"test_a[float64]", 3, 1e-6, 1e-12}})),
            replace_all(text, "1e-6", "1e-12 if dtype == np.float64 else 1e-6"));
}

}  // namespace
}  // namespace nearmiss::fix
