#include "evidence/retries.hpp"

#include <algorithm>

namespace nearmiss {
namespace {

bool is_retry_of(const LaterPass& pass, const JoinedTest& entry, const Mention& last_failure) {
  const Session* session = last_failure.sighting.session.get();
  // A runner may repeat the failed attempts after the pass, but a later session is on its own.
  const bool is_anew = session == nullptr || (session->started && pass.session != session);
  if (last_failure.order > pass.order && (is_anew || last_failure.sighting.fails_if_flaky))
    return false;
  if (pass.after_retry) return true;
  // Another rank runs the same tests beside this one.
  const std::string& stream = last_failure.sighting.stream;
  if (!stream.empty() && !pass.stream.empty() && stream != pass.stream) return false;
  if (pass.order < last_failure.order || (session != nullptr && pass.session == session))
    return false;
  // With no totals in between, it is the wrapper that has repeated its test.
  if (pass.session == nullptr && pass.last_red_wrapper < entry.mentions.front()->order) return true;
  return std::ranges::all_of(entry.mentions, [&](const Mention* mention) {
    AttemptSetup failed = mention->setup;
    if (pass.session == nullptr) failed.variant = pass.setup.variant;
    return mention->sighting.standing == Standing::retried || is_retry(failed, pass.setup);
  });
}

}  // namespace

const Mention* last_failure_of(const JoinedTest& entry) {
  const Mention* last = nullptr;
  for (const Mention* mention : entry.mentions) {
    if (mention->sighting.standing == Standing::retried) continue;
    if (last == nullptr || mention->order > last->order) last = mention;
  }
  return last;
}

const LaterPass* retry_of(const JoinedTest& entry, const Mention& last_failure,
                          const LaterPasses& passes) {
  for (const uint64_t test :
       {test_hash(entry.suite, entry.test),
        test_hash(entry.suite, last_failure.sighting.short_name), test_hash("", entry.suite)}) {
    const auto found = passes.find(test);
    if (found != passes.end() && is_retry_of(found->second, entry, last_failure))
      return &found->second;
  }
  return nullptr;
}

}  // namespace nearmiss
