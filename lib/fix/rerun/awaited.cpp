#include "fix/rerun/awaited.hpp"

#include <algorithm>
#include <set>

namespace nearmiss::fix {

void AwaitedTests::add(const std::vector<Edit>& edits, const Report& planned_from) {
  std::set<uint64_t> edited;
  std::set<uint64_t> renamed;
  for (const Edit& edit : edits) {
    for (const EditEffect& it : edit.effects)
      (edit.changes_id ? renamed : edited).insert(it.function);
  }
  for (const Finding& finding : planned_from.findings) {
    const Failure& failure = *finding.facts.failure;
    if (renamed.contains(finding.facts.function)) {
      tests_.erase(finding.facts.identity);
    } else if (edited.contains(finding.facts.function) && !failure.test.empty()) {
      tests_[finding.facts.identity] = {
          .test = failure.test, .alias = failure.alias, .suite = failure.suite};
    }
  }
}

void AwaitedTests::note_passes(const Report& report, bool is_first_run) {
  for (const Finding& finding : report.findings) {
    if (finding.facts.failure->flaky) tests_.erase(finding.facts.identity);
  }
  for (const Run& run : report.evidence->runs) {
    const bool hides_passes = run.passed > run.passes.size() ||
                              std::ranges::any_of(run.commands, &TestCommand::hides_passes);
    const bool may_have_skipped = is_first_run && run.has_skips;
    std::erase_if(tests_, [&](const auto& entry) {
      const Failure& test = entry.second;
      // A log from CI may have a wrapper around the test, and its path from another folder.
      bool has_passed = passed_in(run, test) || passed_as_a_whole(run, test) ||
                        (hides_passes && !may_have_skipped);
      for (std::string_view id = test.test; !has_passed && !id.empty(); id = after(id, "/"))
        has_passed = passed_in(run, "", id);
      return has_passed;
    });
  }
}

std::vector<std::string> AwaitedTests::names() const {
  std::vector<std::string> names;
  names.reserve(tests_.size());
  for (const auto& [identity, test] : tests_) names.push_back(test.test);
  std::ranges::sort(names);
  return names;
}

}  // namespace nearmiss::fix
