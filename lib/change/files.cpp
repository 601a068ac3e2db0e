#include "change/files.hpp"

#include <cerrno>
#include <fstream>

namespace nearmiss::change {
namespace {

[[noreturn]] void give_up(const char* work, const fs::path& path) {
  throw fs::filesystem_error(work, path, std::error_code(errno, std::generic_category()));
}

/// A change can turn a folder into a link, and nothing may be written through that.
bool is_behind_a_link(const fs::path& root, const fs::path& path) {
  for (fs::path above = path.parent_path(); !above.empty(); above = above.parent_path()) {
    std::error_code missing;
    if (fs::is_symlink(root / above, missing)) return true;
  }
  return false;
}

}  // namespace

std::string read_bytes(const fs::path& path) {
  std::string bytes(fs::file_size(path), '\0');
  std::ifstream file(path, std::ios::binary);
  if (!file.read(bytes.data(), std::ssize(bytes))) give_up("cannot read", path);
  return bytes;
}

void write_bytes(const fs::path& path, std::string_view bytes) {
  std::ofstream file(path, std::ios::binary);
  if (!file.write(bytes.data(), std::ssize(bytes)).flush()) give_up("cannot write", path);
}

FileVersion read_version(const fs::path& root, const std::string& path) {
  using Kind = FileVersion::Kind;
  if (is_behind_a_link(root, path)) return {path};
  std::error_code missing;
  const fs::file_status status = fs::symlink_status(root / path, missing);
  if (fs::is_symlink(status)) return {path, Kind::link, fs::read_symlink(root / path).string()};
  if (!fs::is_regular_file(status)) return {path};
  const bool can_run = (status.permissions() & fs::perms::owner_exec) != fs::perms::none;
  return {path, can_run ? Kind::executable : Kind::plain, read_bytes(root / path)};
}

void write_version(const fs::path& root, const FileVersion& file) {
  using Kind = FileVersion::Kind;
  if (is_behind_a_link(root, file.path)) return;
  const fs::path path = root / file.path;
  std::error_code ignored;
  // Python takes a source of the same size and the same second for the one that it has compiled.
  if (path.extension() == ".py") fs::remove_all(path.parent_path() / "__pycache__", ignored);
  fs::remove(path, ignored);
  if (file.kind == Kind::missing) {
    for (fs::path above = fs::path(file.path).parent_path();
         !above.empty() && fs::is_directory(root / above, ignored) &&
         fs::remove(root / above, ignored);)
      above = above.parent_path();
    return;
  }
  // Half of a change can have a file where the other half has a folder. The tests will tell.
  fs::create_directories(path.parent_path(), ignored);
  if (!fs::is_directory(path.parent_path(), ignored) || fs::exists(path, ignored)) return;
  if (file.kind == Kind::link) return fs::create_symlink(file.content, path);
  write_bytes(path, file.content);
  if (file.kind == Kind::executable)
    fs::permissions(path, fs::perms::owner_exec, fs::perm_options::add);
}

}  // namespace nearmiss::change
