#include "evidence/wrappers.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <unordered_set>

namespace nearmiss {
namespace {

bool has_crashed(const JoinedTest& entry) {
  return std::ranges::any_of(entry.mentions,
                             [](const Mention* mention) { return mention->sighting.crashed; });
}

/// A test that was still running when its wrapper saw the program die is the one that crashed.
void pass_on_crashes(std::vector<JoinedTest>& entries,
                     const std::vector<const JoinedTest*>& wrappers) {
  std::unordered_set<std::string_view> crashed;
  for (const JoinedTest* wrapper : wrappers) {
    if (has_crashed(*wrapper)) crashed.insert(wrapper->test);
  }
  for (JoinedTest& entry : entries) {
    const auto is_unfinished = [](const Mention* mention) {
      return mention->sighting.is_unfinished;
    };
    if (crashed.contains(entry.suite) && std::ranges::all_of(entry.mentions, is_unfinished))
      entry.mentions.front()->sighting.crashed = true;
  }
}

}  // namespace

void place_in_wrappers(std::vector<JoinedTest>& entries) {
  // A log that is cut at the top has lost the line that says which wrapper a stream belongs to.
  std::map<std::string_view, const JoinedTest*> by_stream;
  std::vector<const JoinedTest*> wrappers;
  for (const JoinedTest& entry : entries) {
    if (!entry.first().is_wrapper) continue;
    wrappers.push_back(&entry);
    for (const Mention* mention : entry.mentions) {
      if (!mention->sighting.stream.empty()) by_stream[mention->sighting.stream] = &entry;
    }
  }
  if (wrappers.empty()) return;
  const bool only_in_summary = wrappers.size() == 1 && !wrappers.front()->has(Role::report);
  for (JoinedTest& entry : entries) {
    if (entry.first().is_wrapper) continue;
    const auto wrapper = by_stream.find(entry.first().stream);
    if (entry.suite.empty() && wrapper != by_stream.end()) entry.suite = wrapper->second->test;
    if (entry.suite.empty() && only_in_summary) entry.suite = wrappers.front()->test;
  }
  pass_on_crashes(entries, wrappers);
}

void drop_explained_wrappers(std::vector<FailedTest>& failed) {
  const auto is_wrapper = [](const FailedTest& test) { return test.entry->first().is_wrapper; };
  if (std::ranges::none_of(failed, is_wrapper)) return;
  std::unordered_map<std::string_view, std::vector<FailedTest*>> inside;
  for (FailedTest& test : failed) {
    if (is_wrapper(test)) continue;
    inside[test.entry->suite].push_back(&test);
    inside[test.entry->test].push_back(&test);
  }
  for (const FailedTest& wrapper : failed) {
    const auto tests = inside.find(wrapper.entry->test);
    if (!is_wrapper(wrapper) || wrapper.is_flaky || tests == inside.end() ||
        wrapper.entry->first().standing != Standing::failed ||
        !std::ranges::all_of(tests->second, &FailedTest::is_flaky))
      continue;
    if (has_crashed(*wrapper.entry)) {
      inside.erase(tests);
    } else {
      // They passed in another configuration, or in one of several runs that must all pass.
      for (FailedTest* test : tests->second) test->is_flaky = false;
    }
  }
  std::erase_if(failed, [&](const FailedTest& test) {
    return is_wrapper(test) && inside.contains(test.entry->test);
  });
}

}  // namespace nearmiss
