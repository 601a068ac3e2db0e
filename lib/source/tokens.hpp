#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "assertions/syntax.hpp"
#include "support/result.hpp"

namespace nearmiss::source {

enum class TokenKind : uint8_t {
  name,
  number,
  string,
  mark,
  open,  ///< A bracket, or the `<` of a template's arguments.
  close,
  line_end,   ///< Ends a Python statement or a `#define`. It has no text.
  directive,  ///< A whole preprocessor line, or only the `#define` of a constant.
};

inline constexpr uint32_t kNoToken = UINT32_MAX;

/// Comments and spaces are the gaps between tokens. The brackets make the list a tree.
struct Token {
  TokenKind kind = TokenKind::mark;
  uint32_t offset = 0;
  uint32_t length = 0;
  uint32_t partner = kNoToken;  ///< Of a bracket, the other one.
  uint32_t parent = kNoToken;   ///< The bracket that it stands in.
};

/// An error says which string or bracket is left open.
Result<std::vector<Token>> tokenise(std::string_view text, Language language);

}  // namespace nearmiss::source
