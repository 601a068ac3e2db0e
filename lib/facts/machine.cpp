#include "facts/machine.hpp"

#include "facts/platform.hpp"

namespace nearmiss {

Machine::Machine(const Run& run, const Policy& policy)
    : job_(run.job), given_(run.label), platform_(platform_of_run(run, policy)) {
  detected_ =
      given_.empty()
          ? platform_.label
          : platform_of_run({.source = run.source, .job = run.job, .clues = run.clues}, policy)
                .label;
}

/// A label on one side alone says nothing of whether the machines differ.
bool Machine::has_another_label(const Machine& other) const {
  return !given_.empty() && !other.given_.empty() && given_ != other.given_;
}

Likeness Machine::likeness_to(const Machine& other) const {
  if (has_another_label(other)) return Likeness::different;
  const bool agrees = may_be_the_same(platform_, other.platform_);
  if (!job_.empty() && job_ == other.job_ && agrees) return Likeness::same_job;
  if (platform_.label == other.platform_.label || detected_ == other.detected_)
    return Likeness::same_platform;
  // A step's own output shows less of the machine than the log of its whole job.
  const bool shows_less = job_.empty() != other.job_.empty() && agrees;
  return shows_less || detected_.empty() || other.detected_.empty() ? Likeness::compatible
                                                                    : Likeness::different;
}

bool Machine::may_be(const Machine& other) const {
  if (!job_.empty() && !other.job_.empty() && job_ != other.job_) return false;
  if (!given_.empty() && !other.given_.empty()) return given_ == other.given_;
  return may_be_the_same(platform_, other.platform_);
}

}  // namespace nearmiss
