#include "change/scratch_copy.hpp"

#include "change/file_kinds.hpp"
#include "change/moved_path.hpp"
#include "support/interruptions.hpp"
#include "support/limits.hpp"
#include "support/lists.hpp"
#include "support/text.hpp"
#include "support/variables.hpp"

namespace nearmiss::change {
namespace {

bool holds_tracked_files(const std::set<std::string>& tracked, const std::string& path) {
  const auto below = tracked.lower_bound(path + "/");
  return tracked.contains(path) || (below != tracked.end() && below->starts_with(path + "/"));
}

uint64_t bytes_to_copy(const fs::path& path) {
  std::error_code unreadable;
  const fs::file_status status = fs::symlink_status(path, unreadable);
  if (fs::is_regular_file(status)) return fs::file_size(path);
  if (!fs::is_directory(status) || is_a_cache(path) || is_an_environment(path)) return 0;
  uint64_t bytes = 0;
  for (const fs::directory_entry& entry : fs::directory_iterator(path, unreadable)) {
    bytes += bytes_to_copy(entry.path());
    if (bytes > limits::kUntrackedBytes) break;
  }
  return bytes;
}

/// As `-MD`, CMake and ninja leave them.
bool lists_what_includes_what(const fs::path& root) {
  const fs::recursive_directory_iterator all(root, fs::directory_options::skip_permission_denied);
  return std::any_of(begin(all), end(all), [](const fs::directory_entry& it) {
    return it.path().extension() == ".d" ||
           is_one_of(it.path().filename().string(), {".ninja_deps", ".deps", "CMakeFiles"});
  });
}

std::string as_the_shell_knows(const fs::path& checkout) {
  std::error_code missing;
  for (fs::path typed = variable("PWD"); typed.has_relative_path(); typed = typed.parent_path()) {
    if (typed != checkout && fs::equivalent(typed, checkout, missing)) return typed.string();
  }
  return {};
}

}  // namespace

ScratchCopy::ScratchCopy(const Repository& repository, const fs::path& folder)
    : own_files_(repository.tracked_files()),
      checkout_(repository.root()),
      checkout_as_typed_(as_the_shell_knows(checkout_)),
      root_(folder / checkout_.filename()) {
  fs::create_directories(root_);
  repository.lend_history_to(root_);
  copy_folder({}, true);
}

void ScratchCopy::copy_folder(const fs::path& folder, bool is_tracked) {
  fs::create_directories(root_ / folder);
  for (const fs::directory_entry& entry :
       fs::directory_iterator(checkout_ / folder, fs::directory_options::skip_permission_denied)) {
    if (Interruptions::have_come()) return;
    const fs::path path = folder / entry.path().filename();
    const bool is_known = is_tracked && holds_tracked_files(own_files_, path);
    // A submodule has been lent its history. That of a dependency which a build has fetched is its
    // own.
    if (path.filename() == ".git" && (is_tracked || !entry.is_directory())) continue;
    if (entry.is_symlink()) {
      copy_link(path);
    } else if (!is_known && is_an_environment(entry.path())) {
      fs::create_directory_symlink(entry.path(), root_ / path);
      links_an_environment_ = true;
    } else if (is_tracked && !is_known && bytes_to_copy(entry.path()) > limits::kUntrackedBytes) {
      left_out_.push_back(path);
    } else if (entry.is_regular_file()) {
      copy_file(path, is_known);
    } else if (entry.is_directory() && (is_known || !is_a_cache(path))) {
      copy_folder(path, is_known);
    }
  }
}

void ScratchCopy::copy_link(const fs::path& path) {
  const fs::path target = fs::read_symlink(checkout_ / path);
  const fs::path from_root = (path.parent_path() / target).lexically_normal();
  const bool leads_out = target.is_relative() && *from_root.begin() == "..";
  fs::create_symlink(leads_out ? (checkout_ / from_root).lexically_normal().string()
                               : with_paths_of_the_copy(target),
                     root_ / path);
}

void ScratchCopy::copy_file(const fs::path& path, bool is_tracked) {
  const fs::path own = checkout_ / path;
  const fs::path copy = root_ / path;
  std::error_code error;
  fs::copy_file(own, copy, error);
  if (error == std::errc::permission_denied && !is_tracked) return;
  if (error) throw fs::filesystem_error("cannot copy", own, copy, error);
  const Code code = is_tracked ? code_in(path.string()) : Code::none;
  if (code != Code::none) sources_.push_back(path);
  // A build's own files name the checkout, and would go on building that.
  if (!is_tracked && fs::file_size(copy) <= limits::kUntrackedTextBytes) {
    FileVersion file = read_version(root_, path);
    const std::string moved = is_text(file.content) ? with_paths_of_the_copy(file.content) : "";
    if (!moved.empty() && moved != std::exchange(file.content, moved)) write_version(root_, file);
  }
  // Programs can have the checkout's path built in, and so have meson's binary files. So the
  // project's own code is configured and built anew.
  const bool is_built = code >= Code::c_family || (is_tracked && path.filename() == "meson.build");
  if (!is_built) fs::last_write_time(copy, fs::last_write_time(own));
}

fs::path ScratchCopy::working_folder() const {
  const fs::path inside = fs::relative(fs::current_path(), checkout_);
  return inside == "." ? root_ : root_ / inside;
}

const FileVersion& ScratchCopy::version_in(const Snapshot& state, const std::string& name) {
  own_files_.insert(name);
  if (const auto own = state.find(name); own != state.end()) return own->second;
  auto original = originals_.find(name);
  if (original == originals_.end())
    original = originals_.emplace(name, read_version(root_, name)).first;
  return original->second;
}

std::vector<fs::path> ScratchCopy::made_files(const fs::path& folder) const {
  std::vector<fs::path> made;
  for (const fs::directory_entry& entry : fs::directory_iterator(root_ / folder)) {
    const fs::path path = folder / entry.path().filename();
    // cargo knows when to build again, and its dependencies take long.
    const bool is_of_cargo = path.filename() == "Cargo.lock" || path.filename() == "target";
    if (!holds_tracked_files(own_files_, path)) {
      if (path.filename() != ".git" && !is_of_cargo && !is_a_cache(path) &&
          !is_an_environment(entry.path()))
        made.push_back(path);
    } else if (!entry.is_symlink() && entry.is_directory()) {
      std::vector<fs::path> below = made_files(path);
      move_to_end(made, below);
    }
  }
  return made;
}

/// Those that were there at first come back when they are wanted again.
void ScratchCopy::set_made_files_aside(bool are_unwanted) {
  const auto place_of = [&](size_t number) {
    return root_.parent_path().parent_path() / "aside" / std::to_string(number);
  };
  if (are_unwanted && !set_aside_) {
    set_aside_ = made_files({});
    fs::create_directories(place_of(0).parent_path());
    for (size_t i = 0; i < set_aside_->size(); ++i)
      fs::rename(root_ / (*set_aside_)[i], place_of(i));
  }
  if (!set_aside_) return;
  for (const fs::path& path : made_files({})) fs::remove_all(root_ / path);
  if (are_unwanted) return;
  for (size_t i = 0; i < set_aside_->size(); ++i) {
    fs::create_directories((root_ / (*set_aside_)[i]).parent_path());
    fs::rename(place_of(i), root_ / (*set_aside_)[i]);
  }
  set_aside_.reset();
}

void ScratchCopy::become(const Snapshot& state, Rebuild rebuild) {
  // Each original is read before anything takes its place.
  for (const auto& [name, file] : state) {
    version_in({}, name);
    version_in({}, file.path);
  }
  std::vector<const FileVersion*> to_write;
  for (const auto& [name, original] : originals_) {
    const FileVersion& now = version_in(state_, name);
    const FileVersion& wanted = version_in(state, name);
    if (now == wanted) continue;
    if (now.kind != FileVersion::Kind::missing) write_version(root_, {now.path});
    if (wanted.kind != FileVersion::Kind::missing) to_write.push_back(&wanted);
  }
  for (const FileVersion* file : to_write) write_version(root_, *file);
  set_made_files_aside(rebuild == Rebuild::from_nothing);
  // A plain makefile and setuptools do not build again for a header.
  const auto may_go_unnoticed = [](const FileVersion* file) { return is_a_header(file->path); };
  if (rebuild == Rebuild::what_changed && std::ranges::any_of(to_write, may_go_unnoticed) &&
      !lists_what_includes_what(root_))
    rebuild = Rebuild::all_sources;
  if (rebuild == Rebuild::all_sources) touch_the_sources();
  fs::create_directories(working_folder());
  state_ = state;
}

void ScratchCopy::touch_the_sources() const {
  for (const std::string& source : sources_) {
    std::error_code missing;
    fs::last_write_time(root_ / source, fs::file_time_type::clock::now(), missing);
  }
}

std::string ScratchCopy::with_paths_of_the_copy(std::string text) const {
  if (!checkout_as_typed_.empty()) text = with_moved_path(text, checkout_as_typed_, root_.string());
  return with_moved_path(text, checkout_.string(), root_.string());
}

std::string ScratchCopy::with_paths_of_the_checkout(std::string_view text) const {
  return replace_all(text, root_.string(), checkout_.string());
}

}  // namespace nearmiss::change
