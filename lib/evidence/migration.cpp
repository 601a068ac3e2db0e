#include "evidence/migration.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "evidence/merge.hpp"
#include "support/pattern.hpp"

namespace nearmiss {
namespace {

std::optional<Gap> halt_told_by(std::string_view warning) {
  static const Pattern kHalt(
      "^(?:(the job timed out or was cancelled)|(a build failed)|(tests were not run)|(a step "
      "failed))"
      R"(, so failures may be missing \((?:line (\d+): )?(.*)\)$)");
  constexpr std::array kKinds{GapKind::stopped, GapKind::not_built, GapKind::not_run,
                              GapKind::failed_step};
  const Match match = kHalt.find(warning);
  for (size_t i = 0; i < kKinds.size(); ++i) {
    if (match[i + 1].empty()) continue;
    return Gap{.kind = kKinds.at(i),
               .line = parse_count(match[5]).value_or(0),
               .cause = std::string(match[6])};
  }
  return std::nullopt;
}

std::optional<Gap> gap_told_by(std::string_view warning) {
  if (std::optional<Gap> halt = halt_told_by(warning)) return halt;
  static const Pattern kCutShort(
      R"(^(?:(.*): )?the (\w*) run that starts at line (\d+) ends before its summary)");
  static const Pattern kMiscounted(
      R"(^(?:(.*): )?(\w+) counts (\d+) failures? at line (\d+), but the log shows only (\d+)$)");
  static const Pattern kNoSummary("^(?:(.*): )?the log has no runner's summary");
  const auto number = [](std::string_view digits) { return parse_count(digits).value_or(0); };
  if (const Match match = kCutShort.find(warning)) {
    return Gap{.kind = GapKind::cut_short,
               .line = number(match[3]),
               .log = std::string(match[1]),
               .runner = std::string(match[2])};
  }
  if (const Match match = kMiscounted.find(warning)) {
    return Gap{.kind = GapKind::miscounted,
               .line = number(match[4]),
               .log = std::string(match[1]),
               .runner = std::string(match[2]),
               .counted = number(match[3]),
               .shown = number(match[5])};
  }
  if (const Match match = kNoSummary.find(warning))
    return Gap{.kind = GapKind::no_summary, .log = std::string(match[1])};
  return std::nullopt;
}

/// What a log and an old report of it have in common: the file's name and the results.
uint64_t hash_of_results(const Run& run) {
  uint64_t hash = stable_hash(file_name(run.source), run.passed);
  for (const Failure& failure : run.failures) {
    // Another release may quote a message a little differently, but not its figures.
    std::string digits;
    std::ranges::copy_if(failure.message, std::back_inserter(digits), is_digit);
    hash = stable_hash(digits, stable_hash(failure.test, hash + failure.log_line));
  }
  return hash;
}

}  // namespace

void migrate(Run& run) {
  std::vector<std::string> others;
  for (std::string& warning : run.warnings) {
    std::optional<Gap> gap = gap_told_by(warning);
    gap ? run.gaps.push_back(std::move(*gap)) : others.push_back(std::move(warning));
  }
  if (others.size() < run.warnings.size()) std::ranges::stable_sort(run.gaps, {}, &Gap::kind);
  run.warnings = std::move(others);
}

void replace_by_their_logs(std::vector<Run>& runs,
                           const std::function<bool(const Run&, const Run&)>& may_share_a_machine) {
  const auto is_old = [](const Run& run) { return run.has_tests && run.fingerprint.text == 0; };
  if (std::ranges::none_of(runs, is_old)) return;
  std::multimap<uint64_t, Run*> logs;
  for (Run& run : runs) {
    if (run.fingerprint.text != 0) logs.emplace(hash_of_results(run), &run);
  }
  std::set<const Run*> replaced;
  for (const Run& old : runs) {
    if (!is_old(old)) continue;
    const auto [first, last] = logs.equal_range(hash_of_results(old));
    const auto found = std::find_if(
        first, last, [&](const auto& log) { return may_share_a_machine(old, *log.second); });
    if (found == last) continue;
    Run& log = *found->second;
    if (log.label.empty()) log.label = old.label;
    copy_baseline_results(log, old);
    replaced.insert(&old);
  }
  std::vector<Run> kept;
  for (Run& run : runs) {
    if (!replaced.contains(&run)) kept.push_back(std::move(run));
  }
  runs = std::move(kept);
}

}  // namespace nearmiss
