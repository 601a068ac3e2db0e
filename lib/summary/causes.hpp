#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "model/report.hpp"

/// Which failures stand together, as one cause or one edit. Few failures are told apart finely, and
/// many more coarsely, so that a reader gets a handful of rows either way.
namespace nearmiss {

using Group = std::vector<const Finding*>;

/// For failures that are not rounding: by op, file or sign of a bug, and then by size of error.
std::vector<Group> by_cause(const Group& findings);
/// For rounding: by assertion, or else by file.
std::vector<Group> by_edit(const Group& findings);

/// The test's file, or its module or suite where the log gives none.
std::string_view home_of(const Finding& finding);

/// The deciding error as a share of the data's size; nothing if it has no finite size.
std::optional<double> share_of_error(const Finding& finding);

struct Sizes {
  double least = 0;
  double most = 0;

  /// One wrong constant is off by the same share wherever it is met, give or take the inputs.
  bool are_alike() const { return most <= 3 * least; }
};

/// Nothing if one of them has no size.
std::optional<Sizes> sizes_of(const Group& findings);

}  // namespace nearmiss
