#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "fix/write/rewrite.hpp"
#include "model/report.hpp"

namespace nearmiss::fix {

/// How a round of edits made a run worse.
struct Breakage {
  std::string what;             ///< A clause.
  std::set<std::string> files;  ///< The edited files that it points to; empty if it points to none.
  bool stops_the_run = false;
  bool may_be_chance = false;  ///< The tests began and broke off, as when a flaky one crashes.
};

/// Compares the runs before and after the edits, for a broken build or an error at an edited line.
/// `output` is the end of what the second printed.
std::optional<Breakage> find_breakage(const Report& before, const Report& after,
                                      const std::vector<EditedFile>& edited,
                                      std::string_view output);

/// The tests that passed before the edits and fail after them, by their findings' identity.
std::set<uint64_t> newly_failing(const Report& before, const Report& after);

/// For those of them that are known not to be flaky.
std::optional<Breakage> breakage_of(const std::set<uint64_t>& tests, const Report& after,
                                    const std::vector<EditedFile>& edited);

/// Whether the same tests fail in the same way, tolerances and all.
bool fails_alike(const Report& before, const Report& after);

}  // namespace nearmiss::fix
