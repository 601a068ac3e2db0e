#include "evidence/merge.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "support/lists.hpp"

namespace nearmiss {
namespace {

/// Tells apart the logs of two shards that have the same file name.
uint64_t fingerprint(const Run& run) {
  uint64_t hash = run.passed;
  for (const uint64_t pass : run.passes) hash = stable_hash("", hash ^ pass);
  for (const PlatformClue& clue : run.clues) hash = stable_hash(clue.text, hash);
  for (const Failure& failure : run.failures) {
    hash = stable_hash(failure.message, stable_hash(failure.test, hash + failure.log_line));
  }
  return hash;
}

}  // namespace

Evidence merge(std::vector<Evidence> parts) {
  Evidence all;
  std::map<std::tuple<std::string, std::string, std::string, uint64_t>, Run*> ordered;
  for (Evidence& part : parts) {
    move_to_end(all.errors, part.errors);
    for (Run& run : part.runs) {
      Run& kept = *ordered.try_emplace({run.source, run.job, run.label, fingerprint(run)}, &run)
                       .first->second;
      // A report knows more than the log that it was made from.
      for (size_t i = 0; i < std::min(kept.failures.size(), run.failures.size()); ++i)
        kept.failures[i].passed_in_baseline |= run.failures[i].passed_in_baseline;
    }
  }
  sort_and_drop_repeats(all.errors);
  for (const auto& [key, run] : ordered) all.runs.push_back(std::move(*run));
  return all;
}

}  // namespace nearmiss
