#include "change/scratch_folder.hpp"

#include <unistd.h>

#include "support/output_file.hpp"

namespace nearmiss::change {
namespace {

namespace fs = std::filesystem;

/// Some builds leave folders that cannot be written to.
void remove_by_force(const fs::path& path) {
  std::error_code ignored;
  if (fs::is_directory(fs::symlink_status(path, ignored))) {
    fs::permissions(path, fs::perms::owner_all, ignored);
    for (const fs::directory_entry& entry : fs::directory_iterator(path, ignored))
      remove_by_force(entry.path());
  }
  fs::remove(path, ignored);
}

}  // namespace

Result<ScratchFolder> ScratchFolder::make() {
  const Result<std::string> path = make_temporary_folder();
  if (!path) return path.error();
  auto remover = HelperProcess::start([&](const Channel& owner) {
    // A job that is killed as a whole must not take this process with it.
    setsid();
    owner.receive();
    remove_by_force(*path);
  });
  if (remover) return ScratchFolder(*path, std::move(*remover));
  remove_by_force(*path);
  return remover.error();
}

}  // namespace nearmiss::change
