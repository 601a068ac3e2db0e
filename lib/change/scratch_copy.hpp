#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "change/files.hpp"
#include "change/repository.hpp"

namespace nearmiss::change {

/// A copy of the working tree, with its builds, that is turned into one state after another.
class ScratchCopy {
 public:
  /// Makes it inside `folder`, under the checkout's own name.
  ScratchCopy(const Repository& repository, const fs::path& folder);

  const fs::path& root() const { return root_; }
  const fs::path& checkout() const { return checkout_; }
  /// Its twin of the current folder.
  fs::path working_folder() const;
  /// The files of Python and of compiled languages that git tracks.
  const std::vector<std::string>& sources() const { return sources_; }
  /// The untracked files and folders that are too large to copy.
  const std::vector<std::string>& left_out() const { return left_out_; }
  /// Environments are not copied, so what is written into one reaches the checkout.
  bool links_an_environment() const { return links_an_environment_; }

  /// Writes only the files that differ from the last state, so that builds are incremental.
  void become(const Snapshot& state, Rebuild rebuild);
  /// Whether it has files besides those that git tracks and those of the change.
  bool has_made_files() const { return !made_files({}).empty(); }
  /// The file as that state has it.
  const FileVersion& version_in(const Snapshot& state, const std::string& name);

  std::string with_paths_of_the_copy(std::string text) const;
  std::string with_paths_of_the_checkout(std::string_view text) const;

 private:
  void copy_folder(const fs::path& folder, bool is_tracked);
  void copy_link(const fs::path& path);
  void copy_file(const fs::path& path, bool is_tracked);

  std::vector<fs::path> made_files(const fs::path& folder) const;
  void set_made_files_aside(bool are_unwanted);
  void touch_the_sources() const;

  std::set<std::string> own_files_;  ///< Those that git tracks, and those of any state so far.
  std::optional<std::vector<fs::path>> set_aside_;
  fs::path checkout_;
  std::string checkout_as_typed_;  ///< Through a link, as the shell knows it; else empty.
  fs::path root_;
  std::vector<std::string> sources_;
  std::vector<std::string> left_out_;
  bool links_an_environment_ = false;
  Snapshot originals_;
  Snapshot state_;
};

}  // namespace nearmiss::change
