#pragma once

#include <string>
#include <string_view>

#include "source/checkout.hpp"

namespace nearmiss {

/// Turns paths as a log prints them, perhaps on another machine, into paths in the repository.
class RepositoryPaths {
 public:
  /// `root` is the repository's folder here; it may be empty or missing.
  explicit RepositoryPaths(const std::string& root);

  /// Empty if the file is not known to lie in the repository.
  std::string resolve(std::string_view printed);

 private:
  std::string complete(const std::string& relative);

  std::string root_;
  Result<source::Checkout> checkout_;
};

}  // namespace nearmiss
