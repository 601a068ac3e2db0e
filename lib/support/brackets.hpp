#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

/// Bracket matching for expressions and values as logs echo them. Quoted strings are opaque.
namespace nearmiss {

/// The position of the bracket that closes the one at `open`, or kNotFound.
size_t closing_bracket(std::string_view text, size_t open);

/// The text from the bracket at `open` to the one that closes it, or to the end if none does.
std::string_view bracketed(std::string_view text, size_t open);

/// Where `mark` first stands outside all brackets, or kNotFound.
size_t find_outside_brackets(std::string_view text, std::string_view mark);

/// The trimmed parts between the separators that stand outside all brackets.
std::vector<std::string_view> split_outside_brackets(std::string_view text,
                                                     std::string_view separator);

}  // namespace nearmiss
