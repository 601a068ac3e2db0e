#include "change/moved_path.hpp"

#include "support/text.hpp"

namespace nearmiss::change {
namespace {

bool is_in_a_name(char c) {
  return is_word(c) || c == '.' || c == '-' || c == '+' || static_cast<unsigned char>(c) >= 0x80;
}

bool starts_a_path(std::string_view text, size_t at) {
  size_t start = at;
  while (start > 0 && (is_in_a_name(text[start - 1]) || contains("/})", text.substr(start - 1, 1))))
    --start;
  std::string_view lead = text.substr(start, at - start);
  if (consume(lead, "-")) return std::ranges::all_of(lead, is_letter);
  // Two slashes are those of a URL.
  return lead.empty() || lead == "//";
}

}  // namespace

std::string with_moved_path(std::string_view text, std::string_view from, std::string_view to) {
  std::string moved;
  size_t copied = 0;
  for (size_t at = text.find(from); at != kNotFound; at = text.find(from, at + from.size())) {
    const size_t end = at + from.size();
    if ((end < text.size() && is_in_a_name(text[end])) || !starts_a_path(text, at)) continue;
    moved.append(text.substr(copied, at - copied)).append(to);
    copied = end;
  }
  return moved.append(text.substr(copied));
}

}  // namespace nearmiss::change
