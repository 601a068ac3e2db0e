#include "pipeline/edits/other_jobs.hpp"

#include <algorithm>

#include "facts/twins.hpp"

namespace nearmiss {

OtherJobs::OtherJobs(const Facts& facts) : facts_(facts) {
  for (const FailureFacts& test : facts.failures) {
    failing_platforms_[test.function].insert(test.job_platform);
    failing_runs_.emplace(test.run, test.function);
  }
}

bool OtherJobs::pass(const FailureFacts& test) const {
  if (!test.passes_on().empty()) return true;
  const bool is_missing_on_a_platform =
      failing_platforms_.at(test.function).size() < facts_.platforms.size();
  return std::ranges::any_of(facts_.evidence->runs, [&](const Run& run) {
    if (run.passed == 0 || failing_runs_.contains({&run, test.function})) return false;
    // A quiet job does not name its passes.
    return run.passes.empty() ? is_missing_on_a_platform : passes_in_f64(run, *test.failure);
  });
}

}  // namespace nearmiss
