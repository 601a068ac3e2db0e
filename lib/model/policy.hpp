#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "numeric/dtype.hpp"

namespace nearmiss {

/// A project's choices about advice. The defaults need no configuration.
struct Policy {
  /// The needed tolerance is multiplied by this, then rounded up to a tidy figure.
  double margin = 1.25;
  /// No tolerance above this is suggested for the dtype.
  std::map<Dtype, double> ceilings;
  /// No tolerance is suggested that is more times looser than this.
  std::optional<double> max_loosening;

  std::optional<Dtype> dtype;  ///< What the project computes in.
  std::map<std::string, Dtype> dtype_by_path;

  std::vector<std::string> audit_ignores;  ///< Folders, files, tests, or globs of them.

  // Each maps a word of a test's name, or of a job's, to what it stands for.
  std::map<std::string, std::string> op_aliases;
  std::map<std::string, Dtype> dtype_aliases;
  std::map<std::string, std::string> platform_aliases;
};

}  // namespace nearmiss
