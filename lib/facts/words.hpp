#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/test_id.hpp"

namespace nearmiss {

/// The lower-case words of a name in any style. Digits stay with the word before them:
/// "TestPool2DFp16Op" is test, pool2d, fp16, op.
std::vector<std::string> words_of(std::string_view name);

/// Whether `phrase`'s words stand together in `words`.
bool has_phrase(const std::vector<std::string>& words, std::string_view phrase);

/// What the tests that are generated from one body have in common.
std::string test_body(const TestId& id);

}  // namespace nearmiss
