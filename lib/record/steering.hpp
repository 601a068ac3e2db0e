#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "record/recorders.hpp"

namespace nearmiss {

/// The Python modules that make a command use the scratch copy, and run only some of its tests.
class PythonSteering {
 public:
  explicit PythonSteering(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// `changed` are paths from the root.
  MaybeError unpack(const std::string& checkout, const std::string& copy,
                    const std::vector<std::string>& changed) const;
  /// With none, all run.
  MaybeError choose_tests(const std::vector<std::string>& tests) const;
  /// The environment must be that of the recorders.
  void add_to(Recorders::Environment& environment) const;

  std::string folder() const { return folder_.string(); }
  /// Whether some Python has started with these modules.
  bool has_started() const;
  /// Which changed code was taken from outside the copy; empty if none was seen to be.
  std::string code_from_elsewhere() const;

 private:
  std::filesystem::path folder_;
};

}  // namespace nearmiss
