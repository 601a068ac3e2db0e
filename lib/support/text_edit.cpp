#include "support/text_edit.hpp"

namespace nearmiss {

std::string apply_edits(std::string_view text, const std::vector<TextEdit>& edits) {
  std::string edited;
  size_t copied = 0;
  for (const TextEdit& edit : edits) {
    edited.append(text.substr(copied, edit.offset - copied)).append(edit.replacement);
    copied = edit.offset + edit.length;
  }
  return edited.append(text.substr(copied));
}

}  // namespace nearmiss
