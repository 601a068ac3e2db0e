#include "support/output_file.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <optional>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/interruptions.hpp"
#include "support/limits.hpp"
#include "support/parallel.hpp"

namespace nearmiss {
namespace {

std::atomic<const char*> current_draft = nullptr;

/// Enough for the pieces in flight, and a stack for each thread that encodes them. No page is
/// touched.
void require_room_to_finish() {
  void* volatile room =
      ::operator new((56 + 8 * std::min<size_t>(core_limit(), 16)) * limits::kMiB);
  ::operator delete(room);
}

MaybeError write_and_close(std::FILE* stream, std::string_view name, const Producer& produce) {
  if (stream == nullptr) return system_error(name);
  MaybeError error = write_stream(stream, name, produce);
  if (std::fclose(stream) != 0 && !error) error = system_error(name);
  return error;
}

mode_t mode_of_a_new_file() {
  const mode_t mask = umask(0);
  umask(mask);
  return 0666U & ~mask;
}

bool copy_bytes(int from, int to, off_t begin, off_t end) {
  std::array<char, size_t{64} * 1024> bytes{};
  for (off_t at = begin; at < end;) {
    const ssize_t got =
        pread(from, bytes.data(), std::min(bytes.size(), static_cast<size_t>(end - at)), at);
    const ssize_t put = got > 0 ? pwrite(to, bytes.data(), static_cast<size_t>(got), at) : -1;
    if (put <= 0) return false;
    at += put;
  }
  return true;
}

/// For a file that a new one cannot stand in for. What goes beyond its old end is written first,
/// so a full disk shows before any old byte is touched.
MaybeError overwrite(const std::string& path, off_t old_size, const Producer& produce) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> draft(std::tmpfile(), std::fclose);
  if (!draft) return system_error("a temporary file");
  if (MaybeError error = write_stream(draft.get(), path, produce)) return error;
  const int from = fileno(draft.get());
  const off_t size = lseek(from, 0, SEEK_END);
  const int to = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  if (to < 0) return system_error(path);
  const bool is_written =
      copy_bytes(from, to, old_size, size) && copy_bytes(from, to, 0, std::min(old_size, size));
  MaybeError error = is_written ? std::nullopt : MaybeError(system_error(path));
  if (ftruncate(to, is_written ? size : old_size) != 0 && !error) error = system_error(path);
  if (close(to) != 0 && !error) error = system_error(path);
  return error;
}

}  // namespace

Error system_error(std::string_view name) {
  const std::string cause = std::generic_category().message(errno);
  return {std::string(name) + ": " + cause};
}

MaybeError write_stream(std::FILE* stream, std::string_view name, const Producer& produce) {
  int failure = 0;
  const auto write = [&](std::string_view piece) {
    if (failure != 0 || piece.empty()) return;
    if (std::fwrite(piece.data(), 1, piece.size(), stream) != piece.size()) failure = errno;
  };
  // Output cannot be taken back if memory runs out. So a short one is held until it is whole, and a
  // long one begins only where there is room to finish it.
  std::optional<std::string> held(std::in_place);
  produce([&](std::string_view piece) {
    if (held && held->size() + piece.size() > limits::kMiB) {
      require_room_to_finish();
      write(*std::exchange(held, std::nullopt));
    }
    held ? void(held->append(piece)) : write(piece);
  });
  if (held) write(*held);
  if (failure == 0 && std::fflush(stream) != 0) failure = errno;
  if (failure == 0 || failure == EPIPE) return std::nullopt;
  errno = failure;
  return system_error(name);
}

bool is_read_only(const std::string& path) {
  if (access(path.c_str(), W_OK) != 0) return errno != ENOENT && errno != ENOTDIR;
  // Root may write anything. A file that is protected where its folder is not was meant to stay.
  const auto is_protected = [](const std::filesystem::path& it) {
    struct stat about{};
    return stat(it.c_str(), &about) == 0 && (about.st_mode & 0222U) == 0;
  };
  return is_protected(path) && !is_protected(std::filesystem::path(path).remove_filename() / ".");
}

MaybeError replace_file(const std::string& path, const Producer& produce) {
  struct stat old{};
  const bool exists = stat(path.c_str(), &old) == 0;
  std::error_code unresolved;
  // A device, a pipe or a link to a file that is yet to be made must stay what it is.
  if (exists ? !S_ISREG(old.st_mode) : std::filesystem::is_symlink(path, unresolved))
    return write_and_close(std::fopen(path.c_str(), "w"), path, produce);
  if (is_read_only(path)) return Error{path + ": the file is read-only"};

  const Interruptions put_off;
  if (exists && old.st_nlink > 1) return overwrite(path, old.st_size, produce);
  const std::string target = exists ? std::filesystem::canonical(path, unresolved).string() : path;
  std::string draft = target + ".XXXXXX";
  const int descriptor = mkstemp(draft.data());
  if (descriptor < 0) return exists ? overwrite(path, old.st_size, produce) : system_error(path);
  if (exists && fchown(descriptor, old.st_uid, old.st_gid) != 0) {
    close(descriptor);
    unlink(draft.c_str());
    return overwrite(path, old.st_size, produce);
  }
  current_draft = draft.c_str();
  fchmod(descriptor, exists ? old.st_mode & 07777U : mode_of_a_new_file());
  MaybeError error = write_and_close(fdopen(descriptor, "w"), path, produce);
  if (!error && std::rename(draft.c_str(), target.c_str()) != 0) error = system_error(path);
  if (error) discard_draft();
  current_draft = nullptr;
  return error;
}

void discard_draft() {
  if (const char* draft = current_draft.exchange(nullptr)) unlink(draft);
}

Result<std::string> make_temporary_folder(const std::string& parent) {
  namespace fs = std::filesystem;
  std::error_code error;
  const fs::path above = parent.empty() ? fs::temp_directory_path(error) : fs::path(parent);
  if (error) return Error{"the folder for temporary files: " + error.message()};
  std::string folder = (fs::canonical(above, error) / "nearmiss-XXXXXX").string();
  if (error || mkdtemp(folder.data()) == nullptr) return system_error("a temporary folder");
  return folder;
}

MaybeError append_to_file(const std::string& path, std::string_view text) {
  return write_and_close(std::fopen(path.c_str(), "a"), path,
                         [&](const Sink& sink) { sink(text); });
}

}  // namespace nearmiss
