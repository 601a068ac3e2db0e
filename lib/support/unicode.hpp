#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace nearmiss {

/// Ends text that was cut short. A number that touches it is unknown.
inline constexpr std::string_view kCutMark = "…";
inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

/// Whether the text is all printable ASCII and line feeds.
bool is_plain(std::string_view text);

/// Valid UTF-8 with nothing that steers a terminal or reorders text: invalid bytes and control
/// characters become U+FFFD, a tab becomes a space, and line feeds stay.
std::string printable(std::string_view text);

/// With U+FFFD for each malformed byte, and all else as it is.
std::string as_valid_utf8(std::string_view text);

/// The columns that valid UTF-8 takes on a terminal.
size_t display_width(std::string_view text);

/// The longest prefix of valid UTF-8 that fits in `columns`.
std::string_view fit_width(std::string_view text, size_t columns);

/// At most `bytes` of the text, cut between characters and then marked as cut.
std::string shorten(std::string_view text, size_t bytes);
/// The same, but the end is kept, as suits a path.
std::string shorten_front(std::string_view text, size_t bytes);

}  // namespace nearmiss
