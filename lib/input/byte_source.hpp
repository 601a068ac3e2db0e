#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "support/result.hpp"

namespace nearmiss {

/// Bytes that are read once, front to back.
class ByteSource {
 public:
  ByteSource() = default;
  ByteSource(const ByteSource&) = delete;
  ByteSource& operator=(const ByteSource&) = delete;
  virtual ~ByteSource() = default;

  /// Fills some of the buffer and says how much; 0 at the end. An error gives the cause alone.
  virtual Result<size_t> read(std::span<char> buffer) = 0;
};

/// Bytes in memory that the caller keeps alive.
class MemorySource : public ByteSource {
 public:
  explicit MemorySource(std::string_view bytes) : rest_(bytes) {}
  Result<size_t> read(std::span<char> buffer) override;

 private:
  std::string_view rest_;
};

/// Shows the first bytes of a source without using them up, so that content can decide its kind.
class PeekedSource : public ByteSource {
 public:
  explicit PeekedSource(ByteSource& source);
  std::string_view head() const { return head_; }
  Result<size_t> read(std::span<char> buffer) override;

 private:
  ByteSource& source_;
  std::string head_;
  size_t served_ = 0;
  bool ended_ = false;
  MaybeError error_;
};

/// An open file, or standard input for "-".
class FileSource : public ByteSource {
 public:
  static Result<std::unique_ptr<FileSource>> open(const std::string& path);
  explicit FileSource(int descriptor) : descriptor_(descriptor) {}
  ~FileSource() override;

  Result<size_t> read(std::span<char> buffer) override;
  int descriptor() const { return descriptor_; }
  /// Nothing for a pipe or a device.
  std::optional<uint64_t> size() const;

 private:
  int descriptor_;
};

/// All of a source; past `limit` bytes, an error that names the limit and `what` it is for.
Result<std::string> read_all(ByteSource& source, size_t limit, std::string_view what);

}  // namespace nearmiss
