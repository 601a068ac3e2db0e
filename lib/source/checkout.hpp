#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "assertions/syntax.hpp"
#include "support/result.hpp"

namespace nearmiss {

struct SourceFile {
  std::string path;  ///< From the root, with forward slashes.
  std::string text;
  std::string code;  ///< The text, masked.

  uint64_t line_at(size_t offset) const;
  size_t offset_of(std::string_view part_of_code) const;
};

/// The source files below a root. A log's path is never opened: it only chooses among the regular
/// files that a walk of the root has found, and that walk follows no link.
class Checkout {
 public:
  static Result<Checkout> open(const std::string& root);

  /// The files that a path on the CI machine most likely means; several if they fit equally well.
  std::vector<const std::string*> paths_for(std::string_view logged_path);
  std::vector<const SourceFile*> files_for(std::string_view logged_path, Language language);

  /// The Rust files that hold this word.
  std::vector<const SourceFile*> rust_files_with(std::string_view word);

 private:
  explicit Checkout(std::string root) : root_(std::move(root)) {}
  const std::vector<std::string>& paths();
  const SourceFile* load(const std::string& path, Language language);

  std::string root_;
  std::optional<std::vector<std::string>> paths_;
  std::map<std::string, std::optional<SourceFile>> loaded_;
};

}  // namespace nearmiss
