#include "facts/run_conditions.hpp"

#include "facts/platform.hpp"

namespace nearmiss {

RunConditions conditions_of(const Run& run, const Policy& policy) {
  // Every log that shows a commit gives at least this much of it.
  constexpr size_t kShortCommit = 7;
  const Origin& origin = run.origin;
  const std::string& commit = origin.tested_commit.empty() ? origin.commit : origin.tested_commit;
  return {platform_of_run(run, policy).label, commit.substr(0, kShortCommit), run.dtype};
}

}  // namespace nearmiss
