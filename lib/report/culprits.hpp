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
/// What else there is to say of it, such as the hunks that it works with; may be empty.
std::string remarks_on_culprit(const Row& row);

/// Where to look, or why that is not known; empty without an experiment, and for rounding.
std::string next_step_after_experiments(const Finding& finding);
/// "fails on the base too"; empty for a test whose only culprit is the row's.
std::string tag_of_experiment(const Finding& finding, const Row* row);

/// "2 changes break 9 tests. 1 test fails on the base too."; empty without experiments.
std::string summary_of_experiments(const Report& report);

}  // namespace nearmiss
