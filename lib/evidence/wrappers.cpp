#include "evidence/wrappers.hpp"

#include <algorithm>
#include <map>
#include <unordered_set>

namespace nearmiss {
namespace {

/// A test that was still running when its wrapper saw the program die is the one that crashed.
void pass_on_crashes(std::vector<Entry>& entries, const std::vector<const Entry*>& wrappers) {
  std::unordered_set<std::string_view> crashed;
  for (const Entry* wrapper : wrappers) {
    const auto has_crashed = [](const Mention* mention) { return mention->sighting.crashed; };
    if (std::ranges::any_of(wrapper->mentions, has_crashed)) crashed.insert(wrapper->test);
  }
  for (Entry& entry : entries) {
    const auto is_unfinished = [](const Mention* mention) {
      return mention->sighting.is_unfinished;
    };
    if (crashed.contains(entry.suite) && std::ranges::all_of(entry.mentions, is_unfinished))
      entry.mentions.front()->sighting.crashed = true;
  }
}

}  // namespace

void drop_explained_wrappers(std::vector<Entry>& entries) {
  // A log that is cut at the top has lost the line that says which wrapper a stream belongs to.
  std::map<std::string_view, const Entry*> by_stream;
  std::vector<const Entry*> wrappers;
  for (const Entry& entry : entries) {
    if (!entry.first().is_wrapper) continue;
    wrappers.push_back(&entry);
    for (const Mention* mention : entry.mentions) {
      if (!mention->sighting.stream.empty()) by_stream[mention->sighting.stream] = &entry;
    }
  }
  if (wrappers.empty()) return;
  const bool only_in_summary = wrappers.size() == 1 && !wrappers.front()->has(Role::report);
  std::unordered_set<uint64_t> explained;
  for (Entry& entry : entries) {
    if (entry.first().is_wrapper) continue;
    const auto wrapper = by_stream.find(entry.first().stream);
    if (entry.suite.empty() && wrapper != by_stream.end()) entry.suite = wrapper->second->test;
    if (entry.suite.empty() && only_in_summary) entry.suite = wrappers.front()->test;
    explained.insert({stable_hash(entry.suite), stable_hash(entry.test)});
  }
  pass_on_crashes(entries, wrappers);
  std::erase_if(entries, [&](const Entry& entry) {
    return entry.first().is_wrapper && explained.contains(stable_hash(entry.test));
  });
}

}  // namespace nearmiss
