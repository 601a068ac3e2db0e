#pragma once

#include <string>
#include <vector>

#include "report/next_step.hpp"
#include "report/reasons.hpp"
#include "summary/counts.hpp"
#include "summary/platform_table.hpp"
#include "summary/rows.hpp"

/// The words that the text, Markdown and annotation writers share; they differ only in markup. As
/// in the report, a sentence has code and log text between backticks.
namespace nearmiss {

/// "18 tests failed on macos-arm64: 4 look like a bug, 13 like rounding, 1 shows no message."
std::string headline(const Report& report);
/// What changed since the baseline; empty without one.
std::string baseline_summary(const Report& report);

std::string reasons_of(const Judgement& judgement);
/// What its experiments point to, or else what its verdict asks for.
std::string next_step_of(const Finding& finding);

/// "rel 1.7e-3, 5 ULPs"
std::string describe_error(const Finding& finding, bool with_ulps = true);
std::string describe_error(const FailureFacts& test, const Assessment& assessment,
                           bool with_ulps = true);
/// "rtol 1e-3, atol 1e-5"
std::string describe_tolerance(const Tolerance& tolerance);
std::string describe_tolerance(const Assessment& assessment);
/// "`(n=3)`: f32, abs 0.16" for each subtest that failed, the worst first.
std::vector<std::string> describe_subtests(const Finding& finding);
/// The knob that the advice moves: "rtol 1e-3", "rtol 5e-3", "5x". Unknown parts are empty.
struct KnobChange {
  std::string now;
  std::string suggested;
  std::string looser;
};
KnobChange knob_change_of(const Assessment& assessment);
/// "5x looser". May be empty.
std::string looser_in_words(const KnobChange& step);
/// "Use", "Use at least", "If it is rounding, use" and so on.
std::string_view lead_for(const Suggestion& suggestion);
/// The same for a terminal: "Use:", "At least:", "If it is rounding:".
std::string_view short_lead_for(const Suggestion& suggestion);
/// How many failures the patch covers; empty without a checkout, or with no advice.
std::string describe_coverage(const Report& report);
/// "now rtol 1e-3; 5x looser; headroom 2.9x"
std::string describe_cost(const Assessment& assessment);
/// The suggestion's notes, its scope and its helper.
std::vector<std::string> remarks_on(const AdviceGroup& advice);

/// "3 failed, 2 passed", or "not seen".
std::string describe_cell(const PlatformTable::Cell& cell);
/// For a subject or a platform that has no name.
std::string_view or_unknown(std::string_view label);

/// " (passes)", to follow the test's name.
std::string fate_of(const GoneFailure& gone);

/// The name, with its suite.
std::string name_of_test(const Finding& finding);
/// The name with no file and no class, and cut if it is long.
std::string short_name_of(const Failure& failure);
/// "flaky, new, fails in 3 of 12 runs, passes on linux"; empty if there is nothing to add.
/// Within a row, the platform is given where the rows differ in it, and the runs where its tests
/// do.
std::string tags_of(const Finding& finding, const Row* row = nullptr);
/// A label that is plainly one needs no quoting; a saved report can carry any text as a label.
std::string spell_platform(std::string_view label);
std::string spell_platforms(const std::vector<std::string>& labels);
/// "fails in 3 of 12 runs"; empty for one run. Runs that may have passed it in silence would make
/// "3 of 3" say too much, and then there is no total.
std::string describe_runs(const Finding& finding);
/// "a.py:12"; empty for null.
std::string spell_location(const Frame* frame);
/// The same for the test's location, with no folders.
std::string place_of(const Finding& finding);
/// The same for an edit, or else the name of its test.
std::string place_of(const AdviceGroup& advice);
/// "ci.log:40"
std::string log_position(const Finding& finding);

}  // namespace nearmiss
