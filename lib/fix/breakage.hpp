#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "fix/rewrite.hpp"
#include "model/report.hpp"

namespace nearmiss::fix {

/// How a round of edits made a run worse.
struct Breakage {
  std::string what;             ///< A clause.
  std::set<std::string> files;  ///< The edited files that it points to; empty if it points to none.
};

/// Compares the runs before and after the edits. `output` is the end of what the second printed.
std::optional<Breakage> find_breakage(const Report& before, const Report& after,
                                      const std::vector<EditedFile>& edited,
                                      std::string_view output);

/// Whether the same tests fail in the same way, tolerances and all.
bool fails_alike(const Report& before, const Report& after);

}  // namespace nearmiss::fix
