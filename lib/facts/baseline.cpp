#include "facts/baseline.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "facts/machine.hpp"
#include "facts/repeats.hpp"
#include "support/lists.hpp"

namespace nearmiss {
namespace {

bool names_file(std::string_view command, std::string_view source) {
  const std::string_view name = file_name(source);
  const auto is_in_a_name = [&](size_t at) {
    return at < command.size() &&
           (is_word(command[at]) || command[at] == '.' || command[at] == '-');
  };
  for (size_t at = command.find(name); !name.empty() && at != kNotFound;
       at = command.find(name, at + 1)) {
    if (!is_in_a_name(at - 1) && !is_in_a_name(at + name.size())) return true;
  }
  return false;
}

/// A step's own output does not show its command, but the command names the file, as in `| tee`.
bool writes_a_file_of(const TestCommand& command, const Run& run) {
  return names_file(command.text, run.source) ||
         std::ranges::any_of(run.other_files, [&](const OtherFile& record) {
           return names_file(command.text, record.source);
         });
}

bool was_green(const Run& run) {
  return run.failures.empty() && run.gaps.empty() && run.passed > 0 &&
         is_one_of(run.origin.conclusion, {"", "success"});
}

/// Whether the earlier run was green with the commands that fail today, and did not name all
/// passes.
bool inferred_pass(const Run& today, const Run& earlier) {
  const auto ran = [&](std::string_view command) {
    return std::ranges::any_of(earlier.commands, [&](const TestCommand& old) {
      return old.hides_passes &&
             (command.empty() ? writes_a_file_of(old, today) : old.text == command);
    });
  };
  if (!was_green(earlier)) return false;
  if (std::ranges::none_of(today.commands, &TestCommand::has_failures)) return ran("");
  return std::ranges::all_of(
      today.commands, [&](const TestCommand& it) { return !it.has_failures || ran(it.text); });
}

/// The ways to fail, the mildest first. A log that shows no message may hide any.
enum class Severity : uint8_t { finite_error, non_finite_error, other_failure, crash, unknown };

Severity severity_of(const FailureFacts& test) {
  const Failure& failure = *test.failure;
  if (failure.crashed) return Severity::crash;
  // A summary's line alone may be cut before its figures.
  if (failure.comparisons.empty())
    return failure.frames.empty() ? Severity::unknown : Severity::other_failure;
  const auto is_finite = [](const Comparison& it) {
    return !it.non_finite && std::ranges::all_of(it.mismatches, &Pair::is_finite);
  };
  // A relative error is infinite against 0 as well.
  return std::ranges::all_of(failure.comparisons, is_finite) &&
                 std::isfinite(error_of(test, true)) && !std::isnan(error_of(test, false))
             ? Severity::finite_error
             : Severity::non_finite_error;
}

/// The error over the largest of the earlier ones, by a measure that both show; 0 without one.
double growth_of(const FailureFacts& test, const std::vector<const FailureFacts*>& earlier) {
  // A large element's error can hide a small one's. Chance near zero seldom goes this far.
  constexpr double kBeyondChance = 1000;
  double relative = 0;
  for (const FailureFacts* old : earlier) relative = std::max(relative, error_of(*old, false));
  if (relative > 0 && error_of(test, false) > kBeyondChance * relative)
    return error_of(test, false) / relative;
  for (const bool absolute : {true, false}) {
    double before = 0;
    for (const FailureFacts* old : earlier) before = std::max(before, error_of(*old, absolute));
    if (before > 0 && error_of(test, absolute) > 0) return error_of(test, absolute) / before;
  }
  return 0;
}

/// The runs of the baseline that are equally like one of today's.
struct Tier {
  std::vector<const Run*> runs;
  std::unordered_set<const Run*> members;
  std::unordered_set<const Run*> inferred_pass;
};
using Tiers = std::array<Tier, static_cast<size_t>(Likeness::different)>;

class Comparer {
 public:
  Comparer(const Evidence& evidence, const std::vector<FailureFacts>& before,
           const Policy& policy) {
    for (const FailureFacts& test : before) before_[test.identity].push_back(&test);
    for (const Run& run : evidence.baseline.runs) earlier_.emplace_back(&run, Machine(run, policy));
    for (const Run& run : evidence.runs) today_.emplace(&run, Machine(run, policy));
  }

  /// The closest runs that know the test decide, so that a job is not overruled by its neighbour.
  void compare(FailureFacts& test) {
    if (std::exchange(current_, test.run) != test.run) tiers_ = tiers_for(*test.run);
    test.novelty = Novelty::added;
    test.baseline_pass.reset();
    for (const Tier& tier : tiers_) {
      if (test.novelty == Novelty::known || test.baseline_pass || test.has_worsened) {
        mark_as_still_failing(test, tier);
      } else {
        compare_with(tier, test);
      }
    }
    // An experiment has had both on one machine, whatever the log's platform.
    if (test.is_blamed_on(Blame::base)) test.novelty = Novelty::known;
    if (test.is_blamed_on(Blame::change)) test.novelty = Novelty::added;
  }

  std::vector<GoneFailure> gone_of(const std::vector<FailureFacts>& before) const {
    std::map<const Run*, std::vector<const Run*>> successors;
    for (const auto& [old, its_machine] : earlier_) {
      for (const auto& [run, machine] : today_) {
        if (!old->failures.empty() && machine.likeness_to(its_machine) != Likeness::different)
          successors[old].push_back(run);
      }
    }
    std::vector<GoneFailure> gone;
    std::set<std::pair<uint64_t, std::string_view>> listed;
    for (const FailureFacts& old : before) {
      if (still_failing_.contains(&old) || !listed.emplace(old.identity, old.platform.label).second)
        continue;
      const bool passed = std::ranges::any_of(
          successors[old.run], [&](const Run* run) { return passed_in(*run, *old.failure); });
      gone.push_back({old.failure->test, old.failure->suite, old.platform.label, passed});
    }
    return gone;
  }

 private:
  Tiers tiers_for(const Run& run) const {
    Tiers tiers;
    const Machine& own = today_.at(&run);
    for (const auto& [old, machine] : earlier_) {
      const Likeness likeness = own.likeness_to(machine);
      if (likeness == Likeness::different) continue;
      Tier& tier = tiers.at(static_cast<size_t>(likeness));
      tier.runs.push_back(old);
      tier.members.insert(old);
      if (inferred_pass(run, *old)) tier.inferred_pass.insert(old);
    }
    return tiers;
  }

  /// Returns the test's failures in these runs.
  std::vector<const FailureFacts*> mark_as_still_failing(const FailureFacts& test,
                                                         const Tier& tier) {
    std::vector<const FailureFacts*> earlier;
    const auto failures = before_.find(test.identity);
    if (failures == before_.end()) return earlier;
    for (const FailureFacts* old : failures->second) {
      if (!tier.members.contains(old->run)) continue;
      still_failing_.insert(old);
      earlier.push_back(old);
    }
    return earlier;
  }

  /// A job that passed counts unless it failed in another run. Where the jobs of a matrix disagree,
  /// today's may be the one that passed, and its failure must not be taken for a known one.
  std::optional<BaselinePass> pass_in(const Tier& tier, const FailureFacts& test) const {
    std::set<std::string_view> failing_jobs;
    if (const auto failures = before_.find(test.identity); failures != before_.end()) {
      for (const FailureFacts* old : failures->second) {
        if (tier.members.contains(old->run)) failing_jobs.insert(old->run->job);
      }
    }
    std::optional<BaselinePass> pass;
    for (const Run* old : tier.runs) {
      if (failing_jobs.contains(old->job) || failing_jobs.contains("") ||
          (old->job.empty() && !failing_jobs.empty()))
        continue;
      if (passed_in(*old, *test.failure)) return BaselinePass::named;
      if (tier.inferred_pass.contains(old) || passed_as_a_whole(*old, *test.failure))
        pass = BaselinePass::inferred;
    }
    return pass;
  }

  void compare_with(const Tier& tier, FailureFacts& test) {
    // Random inputs move an error this much from run to run.
    constexpr double kClearGrowth = 1.5;
    const std::vector<const FailureFacts*> earlier = mark_as_still_failing(test, tier);
    test.baseline_pass = pass_in(tier, test);
    if (test.baseline_pass || earlier.empty()) return;
    const double growth = growth_of(test, earlier);
    if (growth >= kClearGrowth && std::isfinite(growth)) test.error_growth = growth;
    const Severity severity = severity_of(test);
    const auto was_milder = [&](const FailureFacts* old) { return severity_of(*old) < severity; };
    test.has_worsened = growth >= kGraveGrowth ||
                        (severity != Severity::unknown && std::ranges::all_of(earlier, was_milder));
    if (!test.has_worsened) test.novelty = Novelty::known;
  }

  std::unordered_map<uint64_t, std::vector<const FailureFacts*>> before_;
  std::vector<std::pair<const Run*, Machine>> earlier_;
  std::map<const Run*, Machine> today_;
  std::unordered_set<const FailureFacts*> still_failing_;
  const Run* current_ = nullptr;
  Tiers tiers_;
};

}  // namespace

bool ran_the_same_tests(const Run& today, const Run& earlier) {
  std::unordered_set<uint64_t> tests(earlier.passes.begin(), earlier.passes.end());
  for (const Failure& failure : earlier.failures)
    tests.insert(test_hash(failure.suite, failure.test));
  const auto ran_failure = [&](const Failure& it) {
    return tests.contains(test_hash(it.suite, it.test)) || passed_in(earlier, it) ||
           passed_as_a_whole(earlier, it);
  };
  const auto ran_command = [&](const TestCommand& old) {
    return !old.text.empty() &&
           (writes_a_file_of(old, today) || has_item(today.commands, old.text, &TestCommand::text));
  };
  return std::ranges::any_of(today.failures, ran_failure) ||
         std::ranges::any_of(today.passes, [&](uint64_t test) { return tests.contains(test); }) ||
         std::ranges::any_of(earlier.commands, ran_command);
}

void compare_with_baseline(Facts& all, const std::vector<FailureFacts>& before,
                           const Policy& policy) {
  const Evidence& evidence = *all.evidence;
  if (evidence.baseline.runs.empty() && std::ranges::none_of(evidence.runs, &Run::has_baseline))
    return;
  Comparer comparer(evidence, before, policy);
  for (FailureFacts& test : all.failures) {
    if (test.run->has_baseline) comparer.compare(test);
  }
  // Experiments run only the tests that fail, so none of those is gone.
  const bool is_of_experiments = std::ranges::any_of(evidence.runs, was_explained);
  all.gone = is_of_experiments ? std::vector<GoneFailure>{} : comparer.gone_of(before);
}

}  // namespace nearmiss
