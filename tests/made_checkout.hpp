#pragma once

#include <filesystem>
#include <fstream>
#include <initializer_list>
#include <string>
#include <string_view>

#include "fix/find/test_body.hpp"
#include "support/output_file.hpp"

namespace nearmiss {

/// A checkout of these files, in a folder that goes with it.
class MadeCheckout {
 public:
  using Files = std::initializer_list<std::pair<std::string, std::string>>;

  MadeCheckout(Files files) : root_(*make_temporary_folder()), project_(written(files)) {}
  MadeCheckout(const MadeCheckout&) = delete;
  MadeCheckout& operator=(const MadeCheckout&) = delete;
  ~MadeCheckout() {
    std::error_code ignored;
    std::filesystem::remove_all(root_, ignored);
  }

  fix::Project& project() { return project_; }

  const source::File& file(const std::string& path) {
    return **project_.checkout.file_at(path, *source::language_of(path));
  }

  /// The last call of that name in the file.
  source::Call call(const std::string& path, std::string_view name) {
    source::Call last;
    for (const source::Call& one : source::calls_in(file(path).all())) {
      if (one.name.text() == name && one.name.begin >= last.name.begin) last = one;
    }
    return last;
  }

 private:
  source::Checkout written(Files files) const {
    for (const auto& [path, text] : files) {
      std::filesystem::create_directories((root_ / path).parent_path());
      std::ofstream(root_ / path) << text;
    }
    return std::move(*source::Checkout::open(root_));
  }

  std::filesystem::path root_;
  fix::Project project_;
};

}  // namespace nearmiss
