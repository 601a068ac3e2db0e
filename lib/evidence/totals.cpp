#include "evidence/totals.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

namespace nearmiss {
namespace {

/// How many failures the log shows of each session, and under null of all wrappers.
std::map<const Session*, uint64_t> shown_failures(const std::vector<JoinedTest>& entries) {
  // A runner counts a test once for each subtest or phase that fails.
  std::map<const Session*, std::array<uint64_t, 4>> found;
  uint64_t wrappers = 0;
  std::map<const Session*, const JoinedTest*> last_counted;
  for (const JoinedTest& entry : entries) {
    wrappers += entry.first().is_wrapper ? 1U : 0U;
    for (const Mention* mention : entry.mentions) {
      const Session* session = mention->sighting.session.get();
      ++found[session].at(static_cast<size_t>(mention->sighting.role));
      if (std::exchange(last_counted[session], &entry) != &entry) ++found[session].back();
    }
  }
  std::map<const Session*, uint64_t> shown;
  for (const auto& [session, counts] : found)
    shown[session] = std::max({counts[1], counts[2], counts[3]});
  shown[nullptr] = wrappers;
  return shown;
}

}  // namespace

void Totals::count(const std::shared_ptr<const Session>& session) {
  has_summary_ = has_summary_ || session->ended;
  (session->is_wrapper ? passed_in_wrappers_ : passed_) += session->passed;
  has_green_wrapper_ = has_green_wrapper_ || (session->is_wrapper && session->failed == 0);
  awaits_wrapper_ = awaits_wrapper_ && !session->is_wrapper;

  if (session->ended && !unended_.empty() && unended_.back()->runner == session->runner) {
    // A test that starts its own runner uncaptured, or two ranks that share a stream, give two
    // starts and then two ends.
    if (session->started) {
      has_inner_session_ = true;
    } else if (has_inner_session_) {
      unended_.pop_back();
      has_inner_session_ = !unended_.empty();
    }
  }
  constexpr size_t kMostKept = 10'000;
  if (session->failed > 0 && failed_.size() < kMostKept) failed_.push_back(session);
  if (session->started && !session->ended && unended_.size() < kMostKept) {
    unended_.push_back(session);
    has_inner_session_ = false;
  }
}

std::vector<const Session*> Totals::red_sessions() const {
  std::vector<const Session*> red;
  for (const auto& session : failed_) {
    if (session->is_wrapper || !has_green_wrapper_) red.push_back(session.get());
  }
  return red;
}

std::vector<Gap> Totals::gaps(const std::vector<JoinedTest>& entries, bool has_results) const {
  std::vector<Gap> gaps;
  const auto add = [&](const Session& session, Gap gap) {
    constexpr size_t kMostGaps = 10;
    gap.line = session.line;
    gap.runner = session.runner;
    if (gaps.size() < kMostGaps && !(session.is_wrapped && has_green_wrapper_))
      gaps.push_back(std::move(gap));
  };
  for (const auto& session : unended_)
    add(*session, {.kind = GapKind::cut_short, .last_lines = session->last_lines});
  std::map<const Session*, uint64_t> shown_of = shown_failures(entries);
  for (const auto& session : failed_) {
    const uint64_t shown = shown_of[session->is_wrapper ? nullptr : session.get()];
    if (session->failed > shown)
      add(*session, {.kind = GapKind::miscounted, .counted = session->failed, .shown = shown});
  }
  if (gaps.empty() && ((has_results && !has_summary_) || awaits_wrapper_))
    gaps.push_back({.kind = GapKind::no_summary});
  return gaps;
}

}  // namespace nearmiss
