#pragma once

#include "assertions/syntax.hpp"
#include "verdict/verdict_input.hpp"

/// What a reader should know beside a verdict. None of it decides one.
namespace nearmiss {

void add_remarks(const VerdictInput& input, const Syntax& syntax, Judgement& judgement);

/// Says what the test's other runs show of its error. The verdict must be final.
void add_variation(const VerdictInput& input, Judgement& judgement);

}  // namespace nearmiss
