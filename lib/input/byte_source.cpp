#include "input/byte_source.hpp"

#include <cerrno>
#include <system_error>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/limits.hpp"

namespace nearmiss {
namespace {

Error last_error() {
  return {std::generic_category().message(errno)};
}

}  // namespace

Result<size_t> MemorySource::read(std::span<char> buffer) {
  const size_t count = rest_.copy(buffer.data(), buffer.size());
  rest_.remove_prefix(count);
  return count;
}

PeekedSource::PeekedSource(ByteSource& source) : source_(source) {
  constexpr size_t kHeadBytes = 4096;
  head_.resize(kHeadBytes);
  size_t filled = 0;
  while (filled < kHeadBytes && !ended_) {
    const Result<size_t> count = source_.read(std::span(head_).subspan(filled));
    if (!count) error_ = count.error();
    ended_ = !count || *count == 0;
    if (count) filled += *count;
  }
  head_.resize(filled);
}

Result<size_t> PeekedSource::read(std::span<char> buffer) {
  if (served_ < head_.size()) {
    const size_t count = head_.copy(buffer.data(), buffer.size(), served_);
    served_ += count;
    return count;
  }
  if (error_) return *error_;
  if (ended_) return size_t{0};
  return source_.read(buffer);
}

Result<std::unique_ptr<FileSource>> FileSource::open(const std::string& path) {
  const int descriptor = path == "-" ? dup(STDIN_FILENO) : ::open(path.c_str(), O_RDONLY);
  if (descriptor < 0) return last_error();
  return std::make_unique<FileSource>(descriptor);
}

FileSource::~FileSource() {
  close(descriptor_);
}

Result<size_t> FileSource::read(std::span<char> buffer) {
  while (true) {
    const ssize_t count = ::read(descriptor_, buffer.data(), buffer.size());
    if (count >= 0) return static_cast<size_t>(count);
    if (errno != EINTR) return last_error();
  }
}

std::optional<uint64_t> FileSource::size() const {
  struct stat status{};
  if (fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return status.st_size;
}

Result<std::string> read_all(ByteSource& source, size_t limit, std::string_view what) {
  std::string bytes;
  std::string chunk(size_t{64} * 1024, '\0');
  while (true) {
    const Result<size_t> count = source.read(chunk);
    if (!count) return count.error();
    if (*count == 0) return bytes;
    if (bytes.size() + *count > limit) {
      return Error{
          fmt::format("larger than the limit of {} MiB for {}", limit / limits::kMiB, what)};
    }
    bytes.append(chunk, 0, *count);
  }
}

}  // namespace nearmiss
