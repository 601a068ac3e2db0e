#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace nearmiss {

struct TextEdit {
  size_t offset = 0;
  size_t length = 0;
  std::string replacement;
};

/// The edits must be in order, and must not overlap.
std::string apply_edits(std::string_view text, const std::vector<TextEdit>& edits);

}  // namespace nearmiss
