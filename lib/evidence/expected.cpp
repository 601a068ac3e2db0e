#include "evidence/expected.hpp"

#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>

namespace nearmiss {

std::vector<std::string> drop_expected_failures(std::deque<Mention>& mentions) {
  std::set<std::pair<const Session*, std::string>> named;
  std::map<const Session*, std::set<std::string>> failing;
  std::vector<const Session*> counting;  // in the order of the log
  for (const Mention& mention : mentions) {
    const Sighting& seen = mention.sighting;
    const Session* session = seen.session.get();
    if (seen.standing == Standing::expected) named.emplace(session, seen.test);
    if (seen.standing != Standing::failed || session == nullptr || session->expected == 0) continue;
    if (!failing.contains(session)) counting.push_back(session);
    failing[session].insert(seen.test);
  }

  std::vector<std::string> warnings;
  std::set<const Session*> excused;
  for (const Session* session : counting) {
    // A test that should fail and passes is counted as failed, but prints nothing.
    if (session->failed == 0 ||
        (session->started && failing[session].size() <= session->expected)) {
      excused.insert(session);
    } else {
      warnings.push_back(fmt::format(
          "{} counts {} at line {} that failed as expected, but does not say which, so all that "
          "failed are listed",
          session->runner, counted(session->expected, "test"), session->line));
    }
  }
  if (named.empty() && excused.empty()) return warnings;
  std::erase_if(mentions, [&](const Mention& mention) {
    const Session* session = mention.sighting.session.get();
    return excused.contains(session) || named.contains({session, mention.sighting.test});
  });
  return warnings;
}

}  // namespace nearmiss
