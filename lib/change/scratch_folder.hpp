#pragma once

#include <filesystem>
#include <memory>

#include "support/helper_process.hpp"

namespace nearmiss::change {

/// A temporary folder that goes with this object, or with this process if that is killed.
class ScratchFolder {
 public:
  static Result<ScratchFolder> make();

  const std::filesystem::path& path() const { return path_; }

 private:
  ScratchFolder(std::filesystem::path path, std::unique_ptr<HelperProcess> remover)
      : path_(std::move(path)), remover_(std::move(remover)) {}

  std::filesystem::path path_;
  std::unique_ptr<HelperProcess> remover_;
};

}  // namespace nearmiss::change
