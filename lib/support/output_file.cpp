#include "support/output_file.hpp"

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <system_error>
#include <utility>

#include <sys/stat.h>
#include <unistd.h>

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

MaybeError replace_file(const std::string& path, const Producer& produce) {
  struct stat old{};
  const bool exists = stat(path.c_str(), &old) == 0;
  // A device or a pipe cannot be replaced.
  if (exists && !S_ISREG(old.st_mode)) {
    return write_and_close(std::fopen(path.c_str(), "w"), path, produce);
  }

  std::error_code unresolved;
  std::string target = std::filesystem::canonical(path, unresolved).string();
  if (unresolved) target = path;
  std::string draft = target + ".XXXXXX";
  const int descriptor = mkstemp(draft.data());
  if (descriptor < 0) return system_error(path);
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

MaybeError append_to_file(const std::string& path, std::string_view text) {
  return write_and_close(std::fopen(path.c_str(), "a"), path,
                         [&](const Sink& sink) { sink(text); });
}

}  // namespace nearmiss
