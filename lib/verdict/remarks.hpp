#pragma once

#include "assertions/syntax.hpp"
#include "verdict/case.hpp"

/// What a reader should know beside a verdict. None of it decides one.
namespace nearmiss {

void add_remarks(const Case& facts, const Syntax& syntax, Judgement& judgement);

}  // namespace nearmiss
