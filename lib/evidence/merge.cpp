#include "evidence/merge.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "support/lists.hpp"

namespace nearmiss {
namespace {

/// Tells apart the logs of two shards, or of two runs, that have the same file name.
uint64_t fingerprint(const Run& run) {
  // Two runs of a quick test can print the same, and measure something else.
  uint64_t recorded = 0;
  for (const Recording& recording : run.recordings)
    recorded = stable_hash(recording.program, recorded + recording.tests.size());
  if (run.fingerprint.text != 0) return run.fingerprint.text + recorded;
  uint64_t hash = run.passed;
  for (const uint64_t pass : run.passes) hash = stable_hash("", hash ^ pass);
  for (const PlatformClue& clue : run.clues) hash = stable_hash(clue.text, hash);
  for (const Failure& failure : run.failures) {
    hash = stable_hash(failure.message, stable_hash(failure.test, hash + failure.log_line));
  }
  return hash;
}

std::vector<Run> without_repeats(std::vector<Run> runs) {
  std::map<std::tuple<std::string, std::string, std::string, uint64_t, uint64_t>, Run*> ordered;
  for (Run& run : runs) {
    Run*& kept =
        ordered
            .try_emplace({run.source, run.job, run.label, fingerprint(run), run.fingerprint.times},
                         &run)
            .first->second;
    // A report knows more than the log that it was made from.
    Run* other =
        run.other_files.size() > kept->other_files.size() ? std::exchange(kept, &run) : &run;
    copy_baseline_results(*kept, *other);
  }
  std::vector<Run> distinct;
  distinct.reserve(ordered.size());
  for (const auto& [key, run] : ordered) distinct.push_back(std::move(*run));
  return distinct;
}

}  // namespace

void add_to(Baseline& baseline, Baseline& more) {
  move_to_end(baseline.runs, more.runs);
  move_to_end(baseline.warnings, more.warnings);
}

void copy_baseline_results(Run& run, const Run& same) {
  run.has_baseline = run.has_baseline || same.has_baseline;
  for (size_t i = 0; i < std::min(run.failures.size(), same.failures.size()); ++i) {
    run.failures[i].passed_in_baseline |= same.failures[i].passed_in_baseline;
    if (!run.failures[i].experiment) run.failures[i].experiment = same.failures[i].experiment;
  }
}

Evidence merge(std::vector<Evidence> parts) {
  Evidence all;
  for (Evidence& part : parts) {
    move_to_end(all.runs, part.runs);
    move_to_end(all.errors, part.errors);
    add_to(all.baseline, part.baseline);
  }
  all.runs = without_repeats(std::move(all.runs));
  all.baseline.runs = without_repeats(std::move(all.baseline.runs));
  // Of an error that is both saved and new, the new one sorts first and stays.
  std::ranges::sort(all.errors);
  all.errors.erase(std::ranges::unique(all.errors, {}, &InputError::message).begin(),
                   all.errors.end());
  sort_and_drop_repeats(all.baseline.warnings);
  return all;
}

}  // namespace nearmiss
