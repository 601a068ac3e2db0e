#pragma once

#include <string>
#include <vector>

#include "source/span.hpp"
#include "support/text_edit.hpp"

/// Edits of a list in brackets that keep its layout.
namespace nearmiss::fix {

TextEdit replacing(const source::Span& span, std::string text);

/// Adds elements at the end: on lines of their own where each element has one.
std::vector<TextEdit> appending(const source::Span& brackets,
                                const std::vector<std::string>& elements);

/// Adds a method's call after an expression: on a line of its own where the last one has that.
TextEdit chaining(const source::Span& expression, const std::string& link);

/// Gives a call's name another length, and moves the lines that are aligned with its bracket.
std::vector<TextEdit> renaming(const source::Span& name, const source::Span& brackets,
                               std::string text);

}  // namespace nearmiss::fix
