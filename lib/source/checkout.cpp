#include "source/checkout.hpp"

#include <algorithm>
#include <filesystem>

#include "input/byte_source.hpp"
#include "source/lexer.hpp"
#include "support/limits.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace nearmiss {
namespace {

namespace fs = std::filesystem;

/// A folder of dependencies, build output or caches holds copies, not the project's source.
bool is_not_source(const fs::path& folder) {
  const std::string name = folder.filename().string();
  std::error_code unreadable;
  return is_one_of(name, {".git", "node_modules", "site-packages", ".tox"}) ||
         fs::exists(folder / "pyvenv.cfg", unreadable) ||
         fs::exists(folder / "CACHEDIR.TAG", unreadable);
}

/// A path's names, with `.` and `..` resolved as far as the text allows.
std::vector<std::string_view> components_of(std::string_view path) {
  std::vector<std::string_view> names;
  for (const std::string_view name : split(path, "/")) {
    if (name == ".." && !names.empty()) names.pop_back();
    if (!is_one_of(name, {"", ".", ".."})) names.push_back(name);
  }
  return names;
}

/// How well a file fits a logged path; 0 for not at all. CI machines add folders in front, a crate
/// leaves some out, and an installed package replaces them.
size_t fit_of(const std::vector<std::string_view>& logged,
              const std::vector<std::string_view>& file) {
  const auto [in_logged, in_file] =
      std::mismatch(logged.rbegin(), logged.rend(), file.rbegin(), file.rend());
  const auto shared = static_cast<size_t>(in_logged - logged.rbegin());
  const bool covers_file = in_file == file.rend();
  if (!covers_file && in_logged != logged.rend() && shared < 2) return 0;
  return shared == 0 ? 0 : 2 * shared + (covers_file ? 1 : 0);
}

}  // namespace

uint64_t SourceFile::line_at(size_t offset) const {
  return 1 +
         static_cast<uint64_t>(std::ranges::count(std::string_view(text).substr(0, offset), '\n'));
}

size_t SourceFile::offset_of(std::string_view part_of_code) const {
  return offset_in(code, part_of_code);
}

Result<Checkout> Checkout::open(const std::string& root) {
  std::error_code error;
  if (!fs::is_directory(root, error))
    return Error{root + ": " + (error ? error.message() : "not a folder")};
  return Checkout(root);
}

const std::vector<std::string>& Checkout::paths() {
  if (paths_) return *paths_;
  std::vector<std::string>& found = paths_.emplace();
  std::error_code error;
  for (fs::recursive_directory_iterator entry(root_, fs::directory_options::skip_permission_denied,
                                              error);
       !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
    std::error_code unreadable;
    const fs::file_type type = entry->symlink_status(unreadable).type();
    if (type == fs::file_type::directory && is_not_source(entry->path()))
      entry.disable_recursion_pending();
    if (type != fs::file_type::regular) continue;
    std::string path = entry->path().lexically_relative(root_).generic_string();
    // A diff's header could not name such a file without quoting.
    if (printable(path) == path && path.find_first_of("\n\"\\") == kNotFound)
      found.push_back(std::move(path));
  }
  std::ranges::sort(found);
  return found;
}

const SourceFile* Checkout::load(const std::string& path, Language language) {
  const auto [entry, is_new] = loaded_.try_emplace(path);
  std::optional<SourceFile>& file = entry->second;
  if (is_new) {
    auto source = FileSource::open(root_ + "/" + path);
    constexpr size_t kLargestSource = 16 * limits::kMiB;
    Result<std::string> text =
        source ? read_all(**source, kLargestSource, "a source file") : source.error();
    if (text) file = {path, *text, mask_source(*text, language)};
  }
  return file ? &*file : nullptr;
}

std::vector<const std::string*> Checkout::paths_for(std::string_view logged_path) {
  const std::string slashed = replace_all(logged_path, "\\", "/");
  const std::vector<std::string_view> logged = components_of(slashed);
  std::vector<const std::string*> best;
  size_t best_fit = 1;
  for (const std::string& path : paths()) {
    if (logged.empty() || !path.ends_with(logged.back())) continue;
    const size_t fit = fit_of(logged, components_of(path));
    if (fit > best_fit) best.clear();
    if (fit >= best_fit) best.push_back(&path);
    best_fit = std::max(best_fit, fit);
  }
  return best;
}

std::vector<const SourceFile*> Checkout::files_for(std::string_view logged_path,
                                                   Language language) {
  std::vector<const SourceFile*> files;
  for (const std::string* path : paths_for(logged_path)) {
    if (const SourceFile* file = load(*path, language)) files.push_back(file);
  }
  return files;
}

std::vector<const SourceFile*> Checkout::rust_files_with(std::string_view word) {
  std::vector<const SourceFile*> files;
  for (const std::string& path : paths()) {
    const SourceFile* file = path.ends_with(".rs") ? load(path, Language::rust) : nullptr;
    if (file != nullptr && find_word(file->code, word) != kNotFound) files.push_back(file);
  }
  return files;
}

}  // namespace nearmiss
