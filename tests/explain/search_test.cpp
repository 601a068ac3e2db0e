// The searches, with made-up changes in place of a command.

#include <cmath>

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "explain/commit_search.hpp"
#include "explain/hunk_search.hpp"

namespace nearmiss::explain {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using Blamed = std::vector<std::vector<size_t>>;

/// No error is a pass.
Outcome with_error(double error) {
  if (error == 0) return {Outcome::Kind::passed};
  return {.kind = Outcome::Kind::failed, .misses = {{std::abs(error), std::abs(error) / 100}}};
}

double share(const Pieces& applied, size_t edit, double error) {
  return applied.contains(edit) ? error : 0;
}

/// A change in which hunk N is edit N.
struct MadeChange {
  std::vector<change::Hunk> hunks;
  std::function<Outcomes(const Pieces&)> behaviour;
  size_t runs = 0;
  size_t budget = SIZE_MAX;

  MadeChange(size_t count, std::function<Outcomes(const Pieces&)> given)
      : behaviour(std::move(given)) {
    for (size_t i = 0; i < count; ++i) hunks.push_back({{i}, std::to_string(i / 5)});
  }

  std::vector<Causes> search() {
    Pieces all;
    for (const change::Hunk& hunk : hunks) all = all + hunk.pieces;
    const Outcomes before = behaviour({});
    const Outcomes after = behaviour(all);
    std::vector<SoughtTest> tests;
    tests.reserve(before.size());
    for (size_t i = 0; i < before.size(); ++i) tests.push_back({i, before[i], after[i]});
    return find_causes(hunks, tests,
                       {[&](const Pieces& applied) {
                          return ++runs > budget ? Outcomes(before.size()) : behaviour(applied);
                        },
                        [&] { return runs > budget; }});
  }

  /// For each test, the edits of all its causes.
  Blamed blamed() {
    Blamed all;
    for (const Causes& causes : search()) {
      Pieces pieces;
      for (const Cause& cause : causes.all) pieces = pieces + all_of(cause.parts);
      all.emplace_back(pieces.begin(), pieces.end());
    }
    return all;
  }
};

TEST(HunkSearch, OneBugAmong64TakesNineRunsWhereverItIs) {
  for (size_t bug = 0; bug < 64; ++bug) {
    MadeChange change(64,
                      [&](const Pieces& it) { return Outcomes{with_error(share(it, bug, 1))}; });
    EXPECT_EQ(change.blamed(), Blamed{{bug}});
    EXPECT_LE(change.runs, 9U) << bug;
  }
}

RC_GTEST_PROP(HunkSearch, EachTestGetsJustItsOwnBugsThoughTwoHarmlessHunksNeedEachOther, ()) {
  const auto count = *rc::gen::inRange<size_t>(8, 40);
  const auto places = *rc::gen::unique<std::vector<size_t>>(6, rc::gen::inRange<size_t>(0, count));
  Blamed bugs(3);
  for (std::vector<size_t>& own : bugs) {
    const auto mask = *rc::gen::inRange(1U, 16U);
    for (size_t i = 0; i < 4; ++i) {
      if ((mask >> i & 1U) != 0) own.push_back(places[i]);
    }
    std::ranges::sort(own);
  }
  MadeChange change(count, [&](const Pieces& applied) {
    if (applied.contains(places[4]) != applied.contains(places[5])) return Outcomes(bugs.size());
    Outcomes outcomes;
    for (const std::vector<size_t>& own : bugs) {
      // The test stops at its first miss.
      const auto first = std::ranges::find_if(own, [&](size_t it) { return applied.contains(it); });
      outcomes.push_back(with_error(first == own.end() ? 0 : 1 + static_cast<double>(*first)));
    }
    return outcomes;
  });
  RC_ASSERT(change.blamed() == bugs);
}

TEST(HunkSearch, HunksThatAreHarmlessAloneAndFailTogetherAreOneCause) {
  MadeChange change(
      20, [](const Pieces& it) { return Outcomes{with_error(share(it, 3, share(it, 17, 1)))}; });
  const std::vector<Causes> found = change.search();
  ASSERT_EQ(found[0].all.size(), 1U);
  EXPECT_EQ(all_of(found[0].all[0].parts), (Pieces{3, 17}));
}

TEST(HunkSearch, HunksThatCancelOutAreNotBlamed) {
  MadeChange beside_one(20, [](const Pieces& it) {
    return Outcomes{
        with_error(share(it, 2, 6) + share(it, 8, -2) + share(it, 19, -4) + share(it, 11, 0.5))};
  });
  EXPECT_EQ(beside_one.blamed(), Blamed{{11}});
  MadeChange beside_two(20, [](const Pieces& it) {
    return Outcomes{
        with_error(share(it, 2, 6) + share(it, 19, -6) + share(it, 5, 1) + share(it, 11, 0.5))};
  });
  EXPECT_EQ(beside_two.blamed(), (Blamed{{5, 11}}));
}

TEST(HunkSearch, ABugThatDoesNotBuildAloneIsNamedWithWhatItNeedsAndNoMore) {
  MadeChange change(16, [](const Pieces& it) {
    if (it.contains(1) != it.contains(12) || it.contains(5) != it.contains(9)) return Outcomes(1);
    return Outcomes{with_error(share(it, 9, 1))};
  });
  EXPECT_EQ(change.blamed(), (Blamed{{5, 9}}));
}

TEST(HunkSearch, AHunkIsCutDownToItsGuiltyLine) {
  MadeChange change(0, [](const Pieces& it) { return Outcomes{with_error(share(it, 3, 1))}; });
  change.hunks = {{{0, 1, 2, 3, 4}}, {{5}}};
  EXPECT_EQ(change.blamed(), Blamed{{3}});
}

TEST(HunkSearch, WhenTheTimeIsUpNothingIsBlamedThatWasNotSeenToHarm) {
  for (size_t budget = 0; budget < 30; ++budget) {
    MadeChange change(30, [](const Pieces& it) {
      return Outcomes{with_error(share(it, 4, 1)), with_error(share(it, 25, 1))};
    });
    change.budget = budget;
    EXPECT_THAT(change.blamed(), ElementsAre(testing::AnyOf(IsEmpty(), ElementsAre(4)),
                                             testing::AnyOf(IsEmpty(), ElementsAre(25))));
  }
}

std::vector<std::pair<size_t, size_t>> steps_in(const std::vector<double>& errors) {
  const auto at = [&](size_t state) {
    return Outcomes{errors[state] < 0 ? Outcome{} : with_error(errors[state])};
  };
  const std::vector<SoughtTest> tests{{0, at(0)[0], at(errors.size() - 1)[0]}};
  std::vector<std::pair<size_t, size_t>> steps;
  for (const CommitRange& step : find_commit_ranges(errors.size() - 1, tests, {at}))
    steps.emplace_back(step.from, step.to);
  return steps;
}

TEST(CommitSearch, FindsTheCommitThatGivesATestItsPresentFailure) {
  using testing::Pair;
  EXPECT_THAT(steps_in({0, 0, 1, 1, 1, 1, 1, 1, 1}), ElementsAre(Pair(1, 2)));
  EXPECT_THAT(steps_in({0, 0, 1, 1, 1, 1, 3, 3, 3}), IsEmpty());
  // A failure that was mended is past.
  EXPECT_THAT(steps_in({0, 1, 1, 1, 0, 0, 0, 2, 2}), ElementsAre(Pair(6, 7)));
  // A negative error stands for a commit that does not build.
  EXPECT_THAT(steps_in({0, 0, 0, -1, -1, 0, 1, 1, 1}), ElementsAre(Pair(5, 6)));
  EXPECT_THAT(steps_in({0, 0, 0, -1, -1, 1, 1, 1, 1}), ElementsAre(Pair(2, 5)));
}

}  // namespace
}  // namespace nearmiss::explain
