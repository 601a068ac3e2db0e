#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "fix/write/rewrite.hpp"

namespace nearmiss::fix {

using Lines = std::vector<std::string_view>;

/// Each with its line feed, so that a last line without one can be told.
Lines lines_of(std::string_view text);

/// Lines that go, and those that come in their place.
struct Block {
  size_t old_begin;
  size_t new_begin;
  size_t old_end = old_begin;
  size_t new_end = new_begin;
};

/// The differences that edits of ours have made. Those are small; a large one is split by chance.
std::vector<Block> blocks_of(const Lines& before, const Lines& after);

/// The edits as a unified diff that `git apply` accepts.
std::string unified_diff(const std::vector<EditedFile>& files);

}  // namespace nearmiss::fix
