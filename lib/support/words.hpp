#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/text.hpp"

namespace nearmiss {

/// The lower-case words of a name in any style. Digits stay with the word before them:
/// "TestPool2DFp16Op" is test, pool2d, fp16, op.
std::vector<std::string> words_of(std::string_view name);

/// Whether one of the name's words is among these.
bool has_word(std::string_view name, Literals words);

/// Whether `phrase`'s words stand together in `words`.
bool has_phrase(const std::vector<std::string>& words, std::string_view phrase);

}  // namespace nearmiss
