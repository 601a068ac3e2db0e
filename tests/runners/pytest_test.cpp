#include <gmock/gmock.h>

#include "analysed.hpp"

namespace nearmiss {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(Pytest9, TheLineStyleHasEachMessageBeforeItsLocation) {
  const Report report = analysed(R"(=== test session starts ===
=== FAILURES ===
[XPASS(strict)] known
[XPASS(strict)] known
E   AssertionError: 1.25 != 1.0 within 7 places (0.25 difference)
--- Captured stdout call ---
a.py:1: printed
/k/a.py:10: AssertionError: 1.25 != 1.0 within 7 places (0.25 difference)
E   AssertionError: 1.5 != 1.0 within 7 places (0.5 difference)
/k/a.py:10: AssertionError: 1.5 != 1.0 within 7 places (0.5 difference)
contains 2 failed subtests
contains 2 failed subtests
E   AssertionError: 
    Not equal to tolerance rtol=1e-07, atol=0
    
    Mismatched elements: 1 / 3 (33.3%)
    Max absolute difference among violations: 6.
    Max relative difference among violations: 2.
/k/a.py:17: AssertionError: 
=== short test summary info ===
FAILED a.py::test_strict - [XPASS(strict)] known
SUBFAILED[part] (i=1) a.py::test_parts - Asse...
SUBFAILED[part] (i=2) a.py::test_parts - Asse...
FAILED a.py::test_parts - contains 2 failed subtests
FAILED a.py::test_far - AssertionError: 
=== 5 failed in 0.02s ===
)");
  EXPECT_THAT(tests_in(report),
              ElementsAre("a.py::test_strict", "a.py::test_parts", "a.py::test_far"));
  EXPECT_EQ(finding_named(report, "strict").judgement().verdict, Verdict::not_numeric);
  EXPECT_EQ(finding_named(report, "parts").observed.max_abs, 0.5);
  EXPECT_EQ(finding_named(report, "far").observed.max_abs, 6);
  EXPECT_THAT(report.warnings, IsEmpty());
}

TEST(Xdist, ACrashedWorkerFailsItsTest) {
  const Report report = analysed(
      "=== FAILURES ===\n___ test_k.py ___\n[gw0] linux -- Python 3.11.2\n"
      "worker 'gw0' crashed while running 'test_k.py::test_die'\n=== 1 failed in 1.0s ===\n");
  EXPECT_THAT(tests_in(report), ElementsAre("test_k.py::test_die"));
  EXPECT_TRUE(report.findings.at(0).facts.failure->crashed);
}

TEST(Pytest, TotalsAloneAreNotGreen) {
  EXPECT_THAT(tests_in(analysed("..F\n1 failed, 2 passed in 0.10s\n")),
              ElementsAre("(unnamed test)"));
}

TEST(Pastes, AnIdMayBeWrapped) {
  const std::string message = " - AssertionError: 1.5 != 1.0 within 7 places\n";
  for (const auto& [wrapped, id] : std::vector<std::pair<std::string, std::string>>{
           {"a.py::\n  test_x[1-b]", "a.py::test_x[1-b]"},
           {"a.py::test_x[1-\nb]", "a.py::test_x[1-b]"},
           {"a.py::\n  Fires a\n  clay pot.\n  ::test_x", "a.py::Fires a clay pot.::test_x"}}) {
    const Report report = analysed(std::string("FAILED ").append(wrapped).append(message));
    EXPECT_THAT(tests_in(report), ElementsAre(id));
    EXPECT_EQ(report.findings.at(0).observed.max_abs, 0.5);
  }
}

TEST(Pastes, EachOfSeveralUnnamedMessagesIsRead) {
  const Report report = analysed(
      "E   AssertionError: 1.25 != 1.0 within 7 places\n\n"
      "E       AssertionError: 1.5 != 1.0 within 7 places\n");
  EXPECT_THAT(tests_in(report), ElementsAre("(unnamed test)"));
  EXPECT_EQ(report.findings.at(0).observed.max_abs, 0.5);
}

}  // namespace
}  // namespace nearmiss
