#include "input/archive.hpp"

#include <cerrno>
#include <clocale>
#include <new>

#include <archive.h>
#include <archive_entry.h>
#include <unistd.h>

#include "support/text.hpp"

namespace nearmiss {
namespace {

using namespace std::string_view_literals;

constexpr size_t kArchiveBlockBytes = size_t{64} * 1024;

bool is_compressed(std::string_view head) {
  const bool bzip2 = head.starts_with("BZh") && head.size() > 10 && is_digit(head[3]) &&
                     (head.substr(4).starts_with("1AY&SY") || head[4] == '\x17');
  // pzstd starts with a frame that a reader is to skip.
  const bool skips =
      head.size() > 4 && (head[0] & 0xF0) == 0x50 && head.substr(1, 3) == "\x2A\x4D\x18";
  return bzip2 || skips ||
         starts_with_any(head, {"\x1F\x8B\x08", "\xFD\x37zXZ\0"sv, "\x28\xB5\x2F\xFD"});
}

bool is_tar(std::string_view head) {
  constexpr size_t kMagicOffset = 257;
  return head.size() > kMagicOffset &&
         starts_with_any(head.substr(kMagicOffset), {"ustar\0"sv, "ustar  \0"sv});
}

/// libarchive gives a name only if the thread's locale can spell it.
int read_next_header(archive* handle, archive_entry** entry) {
  static auto* const kUtf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  auto* const before = uselocale(kUtf8);
  const int status = archive_read_next_header(handle, entry);
  uselocale(before);
  return status;
}

}  // namespace

bool is_zip(std::string_view head) {
  return starts_with_any(head, {"PK\x03\x04", "PK\x05\x06"});
}

bool is_archive(std::string_view head) {
  return is_zip(head) || is_tar(head) || is_compressed(head);
}

ArchiveReader::ArchiveReader(ByteSource& source, std::string_view head, ArchiveLimits& allowance)
    : archive_(archive_read_new()),
      allowance_(allowance),
      source_(&source),
      block_(kArchiveBlockBytes) {
  if (is_zip(head)) {
    archive_read_support_format_zip_streamable(archive_);
  } else if (is_tar(head)) {
    archive_read_support_format_tar(archive_);
  } else {
    archive_read_support_filter_gzip(archive_);
    archive_read_support_filter_bzip2(archive_);
    archive_read_support_filter_xz(archive_);
    archive_read_support_filter_zstd(archive_);
    archive_read_support_format_raw(archive_);
    archive_read_support_format_empty(archive_);
  }
  const auto supply = [](archive* handle, void* self, const void** block) -> la_ssize_t {
    auto& reader = *static_cast<ArchiveReader*>(self);
    const Result<size_t> count = reader.source_->read(reader.block_);
    if (!count) {
      archive_set_error(handle, EIO, "%s", count.error().message.c_str());
      return -1;
    }
    *block = reader.block_.data();
    return static_cast<la_ssize_t>(*count);
  };
  opened_ = archive_read_open(archive_, this, nullptr, supply, nullptr) == ARCHIVE_OK;
}

ArchiveReader::ArchiveReader(FileSource& zip, ArchiveLimits& allowance)
    : archive_(archive_read_new()), allowance_(allowance) {
  // With both readers enabled, a zip that has lost its directory is still read from the front.
  archive_read_support_format_zip(archive_);
  lseek(zip.descriptor(), 0, SEEK_SET);
  opened_ = archive_read_open_fd(archive_, zip.descriptor(), kArchiveBlockBytes) == ARCHIVE_OK;
}

ArchiveReader::~ArchiveReader() {
  archive_read_free(archive_);
}

Error ArchiveReader::damage() const {
  const char* text = archive_error_string(archive_);
  std::string_view cause = trim(text == nullptr ? "it ends too early" : text);
  // The file is sound. zstd's failure has no number of its own.
  if (archive_errno(archive_) == ENOMEM || contains(cause, "not enough memory")) {
    if (const std::new_handler out_of_memory = std::get_new_handler()) out_of_memory();
  }
  constexpr std::string_view kPrefix = "damaged archive: ";
  consume(cause, kPrefix);
  return {std::string(kPrefix).append(cause)};
}

Result<std::optional<std::string>> ArchiveReader::next() {
  if (!opened_) return damage();
  while (true) {
    if (MaybeError refusal = allowance_.refusal()) return *refusal;
    archive_entry* entry = nullptr;
    const int status = read_next_header(archive_, &entry);
    if (status == ARCHIVE_EOF) return std::optional<std::string>{};
    // A warning is about a name that is not valid text; the content is intact.
    if (status != ARCHIVE_OK && status != ARCHIVE_WARN) return damage();
    if (archive_format(archive_) == ARCHIVE_FORMAT_RAW) return std::optional<std::string>{""};
    if (archive_entry_filetype(entry) != AE_IFREG) continue;
    const char* name = archive_entry_pathname(entry);
    if (name == nullptr) name = archive_entry_pathname_utf8(entry);
    return std::optional<std::string>{name == nullptr ? "(unnamed)" : name};
  }
}

Result<size_t> ArchiveReader::read(std::span<char> buffer) {
  const la_ssize_t count = archive_read_data(archive_, buffer.data(), buffer.size());
  if (count < 0) return damage();
  allowance_.expanded_bytes += static_cast<uint64_t>(count);
  if (MaybeError refusal = allowance_.refusal()) return *refusal;
  return static_cast<size_t>(count);
}

}  // namespace nearmiss
