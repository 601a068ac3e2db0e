#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "input/archive_limits.hpp"
#include "input/byte_source.hpp"

struct archive;

namespace nearmiss {

/// Whether these first bytes are those of a zip, a tar or a compressed stream.
bool is_archive(std::string_view head);
bool is_zip(std::string_view head);

/// Streams the files of an archive; as a ByteSource it gives the current one. It stops with an
/// error when the allowance is used up.
class ArchiveReader : public ByteSource {
 public:
  /// `head` holds the first bytes of the source, which is read in order.
  ArchiveReader(ByteSource& source, std::string_view head, ArchiveLimits& allowance);
  /// Reads a zip through its central directory.
  ArchiveReader(FileSource& zip, ArchiveLimits& allowance);
  ~ArchiveReader() override;

  /// Moves to the next file and gives its name; the content of a compressed stream has the name "".
  Result<std::optional<std::string>> next();
  Result<size_t> read(std::span<char> buffer) override;

 private:
  Error damage() const;

  archive* archive_;
  ArchiveLimits& allowance_;
  ByteSource* source_ = nullptr;
  std::vector<char> block_;
  bool opened_ = false;
};

}  // namespace nearmiss
