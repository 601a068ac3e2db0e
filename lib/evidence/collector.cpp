#include "evidence/collector.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <unordered_set>

#include <fmt/format.h>

#include "evidence/expected.hpp"
#include "evidence/join.hpp"
#include "evidence/wrappers.hpp"
#include "runners/dialect.hpp"
#include "support/limits.hpp"
#include "support/lists.hpp"
#include "support/parallel.hpp"
#include "support/unicode.hpp"

namespace nearmiss {
namespace {

bool says_nothing(const Mention& mention) {
  const Sighting& seen = mention.sighting;
  return mention.comparisons.empty() && !mention.shows_failure && !seen.is_wrapper &&
         !seen.in_summary_order && (seen.test.empty() || seen.may_be_short);
}

}  // namespace

void Collector::saw(Sighting sighting) {
  if (tally_.refusal()) return;
  Mention mention = mention_of(std::move(sighting));
  const Sighting& seen = mention.sighting;
  const size_t text_bytes = seen.text.size();
  if (seen.text_is_cut) {
    run_.warnings.push_back(fmt::format(
        "the text at line {} is longer than the limit of {} MiB for one failure, so its middle "
        "was cut",
        seen.line, limits::kFailureTextBytes / limits::kMiB));
  }
  // Only the text can tell whose failure this is, or whether it is one.
  if (seen.standing == Standing::presumed || seen.test.empty()) read_text(mention, families_);
  if (seen.standing == Standing::presumed && says_nothing(mention)) return;
  if (mentioned_.insert(test_hash(seen.suite, seen.test)))
    ++(seen.may_be_short ? tally_.short_names : tally_.full_names);
  ++tally_.mentions;
  tally_.assertions += mention.comparisons.size();
  tally_.text_bytes += text_bytes;
  mention.order = ++order_;
  waiting_bytes_ += seen.text.size();
  Mention& kept = mentions_.emplace_back(std::move(mention));
  if (!kept.sighting.text.empty()) waiting_.push_back(&kept);
  constexpr size_t kFewestToShare = 4;
  if (waiting_bytes_ > limits::kMiB && waiting_.size() >= kFewestToShare) read_waiting_texts();
}

void Collector::read_waiting_texts() {
  for_each_in_parallel(waiting_.size(), [&](size_t i) { read_text(*waiting_[i], families_); });
  for (const Mention* mention : waiting_) tally_.assertions += mention->comparisons.size();
  waiting_.clear();
  waiting_bytes_ = 0;
}

void Collector::store_last_pass() {
  constexpr size_t kMostCaseBytes = 16 * limits::kMiB;
  if (!last_pass_ || !passes_.insert(*last_pass_)) return;
  ++tally_.passes;
  if (!last_case_.empty() && passed_cases_.size() < kMostCaseBytes)
    passed_cases_.append(last_case_) += '\n';
}

void Collector::passed(const Pass& pass) {
  // Each pass is stored one late, by when its place in the set has reached the cache.
  store_last_pass();
  const uint64_t test = test_hash(pass.suite, pass.test);
  passes_.prefetch(test);
  last_pass_ = test;
  if (pass.session != nullptr) commands_.count_named_pass();
  last_case_ = pass.test.ends_with(']') ? pass.test : "";
  ++order_;
  if (!run_.halts.empty()) run_.went_on();
  if (pass.after_retry || mentioned_.contains(test)) {
    if (!recoveries_.contains(test)) ++tally_.mentions;
    Recovery& recovery = recoveries_[test];
    recovery = {order_, pass.session, pass.session == nullptr ? "" : pass.session->variant,
                recovery.after_retry || pass.after_retry, std::string(pass.stream)};
  }
}

void Collector::left(const std::shared_ptr<const Session>& session) {
  run_.has_tests = run_.has_tests || session->started || session->ended;
  has_summary_ = has_summary_ || session->ended;
  commands_.count(*session);
  (session->is_wrapper ? passed_in_wrappers_ : passed_in_totals_) += session->passed;
  has_green_wrapper_ = has_green_wrapper_ || (session->is_wrapper && session->failed == 0);
  if (session->passed > 0 && !session->is_wrapper) run_.went_on();
  constexpr size_t kMostChecked = 10'000;
  if (run_.variants.size() < kMostChecked) run_.variants.insert(session->variant);
  const bool may_lack_failures = session->failed > 0 || (session->started && !session->ended);
  if (may_lack_failures && sessions_to_check_.size() < kMostChecked)
    sessions_to_check_.push_back(session);
}

void Collector::learned(PlatformClue clue) {
  constexpr size_t kMostClues = 32;
  if (run_.clues.size() < kMostClues && std::ranges::find(run_.clues, clue) == run_.clues.end()) {
    run_.clues.push_back(std::move(clue));
  }
}

bool Collector::recovered(uint64_t test, const Mention& last_failure) const {
  const auto found = recoveries_.find(test);
  if (found == recoveries_.end()) return false;
  const Recovery& pass = found->second;
  const Session* session = last_failure.sighting.session.get();
  // A runner may repeat the failed attempts after the pass, but a later session is on its own.
  const bool is_anew = session == nullptr || (session->started && pass.session != session);
  if (last_failure.order > pass.order && (is_anew || last_failure.sighting.fails_if_flaky))
    return false;
  if (pass.after_retry) return true;
  // Another rank runs the same tests beside this one.
  const std::string& stream = last_failure.sighting.stream;
  if (!stream.empty() && !pass.stream.empty() && stream != pass.stream) return false;
  if (pass.session == nullptr || session == nullptr) return pass.order > last_failure.order;
  return pass.order > last_failure.order && pass.session != session &&
         pass.variant == session->variant;
}

bool Collector::is_flaky(const Entry& entry) const {
  const Mention* last = nullptr;
  for (const Mention* mention : entry.mentions) {
    if (mention->sighting.standing == Standing::retried) continue;
    if (last == nullptr || mention->order > last->order) last = mention;
  }
  const uint64_t test = test_hash(entry.suite, entry.test);
  if (last == nullptr) return passes_.contains(test) || entry.first().session->ended;
  if (last->sighting.repeated && passes_.contains(test)) return true;
  return recovered(test, *last) ||
         recovered(test_hash(entry.suite, last->sighting.short_name), *last) ||
         (!entry.suite.empty() && recovered(test_hash("", entry.suite), *last));
}

void Collector::check_totals(const std::vector<Entry>& entries) {
  // A runner counts a test once for each subtest or phase that fails.
  std::map<const Session*, std::array<uint64_t, 4>> found;
  uint64_t wrappers = 0;
  for (const Entry& entry : entries) {
    wrappers += entry.first().is_wrapper ? 1U : 0U;
    std::unordered_set<const Session*> sessions;
    for (const Mention* mention : entry.mentions) {
      const Session* session = mention->sighting.session.get();
      ++found[session].at(static_cast<size_t>(mention->sighting.role));
      if (sessions.insert(session).second) ++found[session].back();
    }
  }
  for (const auto& session : sessions_to_check_) {
    const std::array<uint64_t, 4>& counts = found[session.get()];
    const uint64_t shown =
        session->is_wrapper ? wrappers : std::max({counts[1], counts[2], counts[3]});
    if (!session->ended) {
      run_.warnings.push_back(fmt::format(
          "the {} run that starts at line {} ends before its summary, so failures may be missing",
          session->runner, session->line));
    } else if (session->failed > shown) {
      run_.warnings.push_back(fmt::format("{} counts {} at line {}, but the log shows only {}",
                                          session->runner, counted(session->failed, "failure"),
                                          session->line, shown));
    }
  }
  if (!has_summary_ && run_.warnings.empty() && (!entries.empty() || !passes_.empty())) {
    run_.warnings.emplace_back("the log has no runner's summary, so failures may be missing");
  }
  constexpr size_t kMostWarnings = 10;
  if (const size_t count = run_.warnings.size(); count > kMostWarnings + 1) {
    run_.warnings.resize(kMostWarnings);
    run_.warnings.push_back(fmt::format("{} more warnings of these kinds", count - kMostWarnings));
  }
}

/// A job whose runner counts failures is not green, even if the log shows none of them.
void Collector::add_counted_failure() {
  const auto red = std::ranges::find_if(sessions_to_check_, [&](const auto& session) {
    // A wrapper may expect its program to fail.
    return session->failed > 0 && (session->is_wrapper || !has_green_wrapper_);
  });
  if (red == sessions_to_check_.end()) return;
  Failure& failure = run_.failures.emplace_back(
      Failure{.runner = std::string((*red)->runner), .log_line = (*red)->line});
  apply_dialect(failure);
  run_.failed_under.push_back((*red)->variant);
}

void Collector::keep_passed_siblings() {
  std::unordered_set<std::string_view> bodies;
  for (const Failure& failure : run_.failures) bodies.insert(before(failure.test, "["));
  for (std::string_view rest = passed_cases_; !rest.empty(); rest = after(rest, "\n")) {
    const std::string_view name = before(rest, "\n");
    if (bodies.contains(before(name, "["))) run_.passed_siblings.push_back(printable(name));
  }
}

LogRun Collector::finish() {
  store_last_pass();
  read_waiting_texts();
  std::vector<std::string> doubts = drop_expected_failures(mentions_);
  move_to_end(run_.warnings, doubts);
  std::vector<Entry> entries = join_mentions(mentions_, passes_);
  check_totals(entries);
  place_in_wrappers(entries);
  std::vector<Outcome> outcomes;
  outcomes.reserve(entries.size());
  for (const Entry& entry : entries) outcomes.push_back({&entry, is_flaky(entry)});
  drop_explained_wrappers(outcomes);
  run_.failures.resize(outcomes.size());
  for_each_in_parallel(outcomes.size(), [&](size_t i) {
    run_.failures[i] = failure_of(*outcomes[i].entry);
    run_.failures[i].flaky = outcomes[i].is_flaky;
  });
  HashSet failed;
  for (const auto& [entry, flaky] : outcomes) {
    failed.insert(test_hash(entry->suite, entry->test));
    const Session* last =
        std::ranges::max(entry->mentions, {}, &Mention::order)->sighting.session.get();
    run_.failed_under.push_back(last == nullptr ? "" : last->variant);
  }
  if (entries.empty()) add_counted_failure();
  if (run_.failures.empty() && !has_green_wrapper_) run_.fail_if_broken_down();
  mentions_.clear();
  keep_passed_siblings();
  run_.commands = commands_.finish();
  // A test that failed in this job is no evidence of where it passes.
  run_.passes = std::move(passes_).sorted();
  std::erase_if(run_.passes, [&](uint64_t test) { return failed.contains(test); });
  run_.has_tests = run_.has_tests || !entries.empty() || !run_.passes.empty();
  run_.passed = std::max<uint64_t>(passed_in_totals_ == 0 ? passed_in_wrappers_ : passed_in_totals_,
                                   has_summary_ ? 0 : run_.passes.size());
  return std::move(run_);
}

}  // namespace nearmiss
