#pragma once

#include <set>
#include <string>
#include <vector>

#include "change/files.hpp"
#include "change/git.hpp"

namespace nearmiss::change {

/// The user's checkout with its submodules. It is only ever read.
class Repository {
 public:
  /// The one that the current folder is in.
  static Result<Repository> open(const fs::path& notes);

  const Git& git() const { return git_; }
  const fs::path& root() const { return git_.folder(); }

  /// The commit that the change starts from. `named` may be empty.
  Result<std::string> find_base(const std::string& named) const;
  /// To end an error with; empty if the clone has all its history.
  std::string_view hint_if_shallow() const;
  /// Those after the base up to HEAD, the oldest first. A merge stands for its branch.
  std::vector<std::string> commits_since(const std::string& base) const;

  /// A commit's version of all that may differ in the working tree, untracked files included.
  Result<Snapshot> snapshot_of(const std::string& commit) const;

  const std::set<std::string>& tracked_files() const { return tracked_; }
  /// Makes repositories in an empty folder that borrow this one's history, for builds that ask git.
  void lend_history_to(const fs::path& copy) const;

 private:
  Repository(Git git, std::string path) : git_(std::move(git)), path_(std::move(path)) {}
  MaybeError list_files();
  MaybeError add_tracked(const std::string& commit, Snapshot& snapshot) const;
  MaybeError add_submodules(const std::string& commit, Snapshot& snapshot) const;

  Git git_;
  std::string path_;  ///< Of a submodule, in the repository above it.
  std::set<std::string> tracked_;
  std::vector<std::string> untracked_;
  std::vector<Repository> submodules_;
};

}  // namespace nearmiss::change
