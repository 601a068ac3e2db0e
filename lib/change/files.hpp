#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>

/// Versions of files. All that touches the disk here throws as `std::filesystem` does.
namespace nearmiss::change {

namespace fs = std::filesystem;

struct FileVersion {
  enum class Kind : uint8_t { missing, plain, executable, link };

  std::string path;  ///< From the checkout's root.
  Kind kind = Kind::missing;
  std::string content;  ///< Of a link, its target.

  bool operator==(const FileVersion&) const = default;
};

/// A state of the checkout: the files in which it differs from the working tree, each under the
/// name that it has there.
using Snapshot = std::map<std::string, FileVersion>;

/// How much of what earlier runs have made a run must make again.
enum class Rebuild : uint8_t { what_changed, all_sources, from_nothing };

std::string read_bytes(const fs::path& path);
void write_bytes(const fs::path& path, std::string_view bytes);

FileVersion read_version(const fs::path& root, const std::string& path);
/// Also makes the folders above it, or removes those that a missing file leaves empty.
void write_version(const fs::path& root, const FileVersion& file);

inline bool is_text(std::string_view content) {
  return content.find('\0') == std::string_view::npos;
}

}  // namespace nearmiss::change
