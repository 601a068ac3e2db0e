#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "source/file.hpp"
#include "support/result.hpp"

namespace nearmiss::source {

/// The source files below a root. A log's path is never opened: it only chooses among the regular
/// files that a walk of the root has found, and that walk follows no link. Each file is read once.
class Checkout {
 public:
  static Result<Checkout> open(const std::string& root);

  const std::string& root() const { return root_; }

  /// The files that a path on the CI machine most likely means; several if they fit equally well.
  const std::vector<std::string>& paths_for(std::string_view logged_path);

  /// The file at a path from the root, or why it cannot be read as this language.
  Result<const File*> file_at(const std::string& path, Language language);

  /// The files with this name in the folder of `path` and above it, nearest first.
  std::vector<std::string> paths_above(std::string_view path, std::string_view name);
  std::vector<std::string> texts_above(std::string_view path, std::string_view name);

  /// The Python files with this word in an import, and the others that have it in a test's head.
  std::vector<const File*> files_naming(std::string_view word, Language language);

 private:
  using Index = std::unordered_map<std::string, std::vector<std::string>>;

  explicit Checkout(std::string root) : root_(std::move(root)) {}
  const Index& paths_by_name();
  const Index& paths_by_end(const std::string& name);
  Index index_words(Language language);
  Result<std::string> text_at(const std::string& path) const;

  std::string root_;
  std::optional<Index> paths_by_name_;
  std::map<std::string, std::vector<std::string>, std::less<>> fitting_;
  std::map<std::string, Index> paths_by_end_;
  std::map<Language, Index> paths_by_word_;
  std::map<std::string, Result<std::unique_ptr<const File>>> files_;
};

}  // namespace nearmiss::source
