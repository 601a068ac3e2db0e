#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fix/write/rewrite.hpp"

/// Edits in a file that its user has changed as well.
namespace nearmiss::fix {

/// Where these items of `old` stand in `now`. Of several places that have them, it is the one whose
/// neighbours agree best, unless that fits another place of `old` as well.
std::optional<size_t> find_again(std::span<const std::string_view> old, size_t begin, size_t end,
                                 std::span<const std::string_view> now);

/// `text` with the change made in it, and all else as it is. Parts of the change that it has
/// already stay. If some lines of the change are not found, the error has their numbers in
/// `change.before`.
Result<std::string, std::vector<size_t>> merged(const EditedFile& change, std::string_view text);

}  // namespace nearmiss::fix
