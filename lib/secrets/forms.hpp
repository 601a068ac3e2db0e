#pragma once

#include <string_view>
#include <vector>

/// Secrets that their own form, or the text around them, gives away.
namespace nearmiss::secrets {

struct FoundSecret {
  std::string_view value;  ///< A view into the searched text.
  /// Only its name says so, and it has no quotes. In source code, that is an expression.
  bool is_bare = false;
};

/// Values under secret names, passwords in URLs, authorization headers, private keys and tokens of
/// well-known formats. They come in no order, and may overlap.
std::vector<FoundSecret> find_in(std::string_view text);

}  // namespace nearmiss::secrets
