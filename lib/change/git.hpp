#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "support/result.hpp"

namespace nearmiss::change {

namespace fs = std::filesystem;

/// Makes git in a shell forget the repository of a hook that has started this program.
inline constexpr std::string_view kLeaveTheHooksRepository =
    "unset GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE; ";

/// Asks git about one repository, and lets it write nothing there.
class Git {
 public:
  /// git's own files go into `notes`.
  Git(fs::path folder, fs::path notes) : folder_(std::move(folder)), notes_(std::move(notes)) {}

  const fs::path& folder() const { return folder_; }
  const fs::path& notes() const { return notes_; }
  Git in(fs::path folder) const { return {std::move(folder), notes_}; }

  struct Options {
    std::string input;
    fs::path index;          ///< Empty is the repository's own, which must only be read.
    int highest_status = 0;  ///< `git diff` ends with 1 to say that files differ.
  };
  /// What it prints. An error has git's own words.
  Result<std::string> output(const std::vector<std::string>& words, const Options& options) const;
  /// Its one line; empty if it fails.
  std::string answer(const std::vector<std::string>& words) const;
  /// The items that it prints for `-z`.
  Result<std::vector<std::string>> list(const std::vector<std::string>& words,
                                        const fs::path& index = {}) const;

 private:
  fs::path folder_;
  fs::path notes_;
};

}  // namespace nearmiss::change
