#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "github/client.hpp"

namespace nearmiss::github {

inline constexpr size_t kMostCommentBytes = 65'535;

/// The hidden line that starts the comment with this key.
std::string marker_for(std::string_view key);

/// The text with any marker that it quotes broken up, so that it is not taken for another comment.
std::string without_markers(std::string_view text);

/// The one comment that a pull request has for a key.
struct Draft {
  std::string repository;
  uint64_t pull_request = 0;
  std::string marker;
  std::string body;    ///< Starts with the marker.
  std::string author;  ///< The login that the token writes as; empty to find it out.
  bool is_worth_a_new_comment = true;  ///< Else it only replaces an earlier one.
};

/// Creates the comment or edits it in place, and notes which it did. A request whose reply is lost
/// never leads to a second comment.
MaybeApiError publish(const Client& client, const Draft& draft);

}  // namespace nearmiss::github
