#include "source/repository_path.hpp"

#include <filesystem>

#include "support/pattern.hpp"
#include "support/text.hpp"

namespace nearmiss {
namespace {

std::string normalised(std::string_view path) {
  return std::filesystem::path(replace_all(path, "\\", "/")).lexically_normal().generic_string();
}

/// Runners check out into `<work folder>/NAME/NAME`, and Docker actions see `/github/workspace`.
std::string_view below_workspace(std::string_view path, const std::string& checkout) {
  static const Pattern kWorkspace(
      R"(^(?:.*?/(?:work|_work|__w)|[A-Za-z]:/a)/([^/]+)/([^/]+)/(.+))");
  if (checkout.starts_with('/') && consume(path, normalised(checkout + "/"))) return path;
  if (consume(path, "/github/workspace/")) return path;
  const Match match = kWorkspace.find(path);
  return match[1] == match[2] ? match[3] : std::string_view{};
}

bool leaves_its_folder(std::string_view path) {
  return path.starts_with('/') || path.starts_with("../") || (path.size() > 1 && path[1] == ':');
}

/// The longest ending of the path that is a file in the checkout.
std::string_view ending_in(const std::string& checkout, std::string_view path) {
  std::error_code missing;
  for (; !path.empty(); path = after(path, "/")) {
    if (!leaves_its_folder(path) &&
        std::filesystem::is_regular_file(std::filesystem::path(checkout) / path, missing)) {
      return path;
    }
  }
  return {};
}

}  // namespace

RepositoryPaths::RepositoryPaths(const std::string& root)
    : root_(root), checkout_(source::Checkout::open(root)) {}

/// Tests that run in a subfolder print paths that start there.
std::string RepositoryPaths::complete(const std::string& relative) {
  if (!checkout_ || ending_in(root_, relative) == relative) return relative;
  const std::vector<std::string>& files = checkout_->paths_for(relative);
  if (files.size() > 1) return {};
  return files.empty() || !files.front().ends_with("/" + relative) ? relative : files.front();
}

std::string RepositoryPaths::resolve(std::string_view printed) {
  constexpr size_t kLongestPath = 1024;
  if (printed.size() > kLongestPath) return {};
  const std::string path = normalised(printed);
  if (contains_any(path, {"site-packages/", "dist-packages/", ".cargo/", "/rustc/", "<"}))
    return {};
  if (!leaves_its_folder(path)) return complete(path);
  const std::string_view inside = below_workspace(path, root_);
  return std::string(inside.empty() ? ending_in(root_, path) : inside);
}

}  // namespace nearmiss
