#pragma once

#include <vector>

#include "assertions/syntax.hpp"
#include "verdict/case.hpp"

/// What a reader should know beside a verdict. None of it decides one.
namespace nearmiss {

void add_remarks(const Case& facts, const Syntax& syntax, Judgement& judgement);

/// One bug shows large in some tests of a file, and small in others.
void remark_on_neighbours(std::vector<Finding>& findings);

}  // namespace nearmiss
