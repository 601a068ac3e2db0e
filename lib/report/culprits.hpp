#pragma once

#include <string>
#include <vector>

#include "summary/rows.hpp"

/// The words for what `nearmiss explain` has found.
namespace nearmiss {

/// "a.py:12" or "a.py:12-14"
std::string spell_lines(const ChangedLines& lines);

/// "breaks 8 tests, by 1e11 times their rounding noise", for a row that has a culprit.
std::string effect_of_culprit(const Row& row);
/// How its worst test fails, the hunks that it works with, and its commit.
std::string explanation_of_culprit(const Row& row);

/// Where to look, or why that is not known; empty without an experiment, and for rounding.
std::string next_step_after_experiments(const Finding& finding);
/// "fails alike on the base"; empty if the test's row says as much.
std::string tag_of_experiment(const Finding& finding, const Row* row);

/// The same for a row whose tests have one answer.
std::string tag_of_experiments(const Row& row);

/// "2 changes are behind 9 failures. 1 test fails alike on the base."; empty without experiments.
std::string summary_of_experiments(const Report& report);

}  // namespace nearmiss
